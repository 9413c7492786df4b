resource "aws_efs_file_system" "this" {
  encrypted = true
  tags      = merge({ Name = var.name }, var.tags)
}

resource "aws_security_group" "this" {
  name_prefix = "${var.name}-files-"
  description = "File system of ${var.name}"
  vpc_id      = var.vpc_id
  tags        = merge({ Name = "${var.name}-files" }, var.tags)
}

resource "aws_vpc_security_group_ingress_rule" "from_group" {
  for_each = var.allowed_security_groups

  security_group_id            = aws_security_group.this.id
  description                  = "An allowed group"
  referenced_security_group_id = each.value
  ip_protocol                  = "tcp"
  from_port                    = 2049
  to_port                      = 2049
  tags                         = var.tags
}

resource "aws_efs_mount_target" "this" {
  count = length(var.subnet_ids)

  file_system_id  = aws_efs_file_system.this.id
  subnet_id       = var.subnet_ids[count.index]
  security_groups = [aws_security_group.this.id]
}
