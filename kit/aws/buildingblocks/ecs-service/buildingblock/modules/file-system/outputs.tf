output "file_system_id" {
  description = "The id of the file system, once it can be mounted."
  value       = aws_efs_file_system.this.id
  depends_on  = [aws_efs_mount_target.this, aws_vpc_security_group_ingress_rule.from_group]
}
