output "vpc_id" {
  description = "The id of the VPC."
  value       = aws_vpc.this.id
}

output "subnet_ids" {
  description = "The private subnets, one in each zone."
  value       = aws_subnet.private[*].id

  # What starts there pulls an image or reads a secret straight away.
  depends_on = [aws_route.private, aws_route_table_association.private]
}

output "subnet_id" {
  description = "The first private subnet, for a block that runs in one zone."
  value       = aws_subnet.private[0].id
  depends_on  = [aws_route.private, aws_route_table_association.private]
}

output "public_subnet_ids" {
  description = "The public subnets, for a load balancer that faces the internet. There are none without nat_gateways."
  value       = aws_subnet.public[*].id
  depends_on  = [aws_route.public, aws_route_table_association.public]
}

output "route_table_ids" {
  description = "The route tables of the private subnets, for your routes to other networks."
  value       = aws_route_table.private[*].id
}

output "nat_public_ips" {
  description = "The addresses from which the private subnets reach the internet."
  value       = aws_eip.nat[*].public_ip
}

output "flow_log_role_arn" {
  description = "The role that writes the flow log."
  value       = aws_iam_role.flows.arn
}
