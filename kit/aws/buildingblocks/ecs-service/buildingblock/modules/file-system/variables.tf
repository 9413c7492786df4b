variable "name" {
  type        = string
  description = "The Name tag of the file system."
  nullable    = false
}

variable "vpc_id" {
  type        = string
  description = "The VPC from which it is mounted."
  nullable    = false
}

variable "subnet_ids" {
  type        = list(string)
  description = "One subnet in each availability zone in which tasks run."
  nullable    = false
}

variable "allowed_security_groups" {
  type        = map(string)
  description = "Groups that may mount it: a label of your choice, and the group's id."
  default     = {}
  nullable    = false
}

variable "tags" {
  type        = map(string)
  description = "Tags for every resource."
  default     = {}
  nullable    = false
}
