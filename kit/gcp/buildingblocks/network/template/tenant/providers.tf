provider "google" {
  alias = "network"
}
