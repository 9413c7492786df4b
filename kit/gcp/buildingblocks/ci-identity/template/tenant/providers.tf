provider "google" {
  alias = "ci_identity"
}
