terraform {
  source = "../modules/echo"
}
skipped = true
