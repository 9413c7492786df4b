constraint "ingress-rule-beside-inline-rules" {
  types   = ["aws_vpc_security_group_ingress_rule"]
  rule    = "perpetual-drift"
  refused = given(target(self.security_group_id, "aws_security_group").ingress)
  at      = ["security_group_id"]
  other   = target(self.security_group_id, "aws_security_group")
  message = "the group's own `ingress` lists all its rules, so each apply removes this one or adds it again"
  help    = "make each rule a resource of its own"
  source  = "https://github.com/hashicorp/terraform-provider-aws/blob/v6.46.0/website/docs/r/security_group.html.markdown"
  bad     = <<-HCL
    resource "aws_security_group" "a" {
      ingress { from_port = 443 }
    }
    resource "aws_vpc_security_group_ingress_rule" "a" { security_group_id = aws_security_group.a.id }
  HCL
  fix     = { "ingress { from_port = 443 }" = "" }
}

constraint "egress-rule-beside-inline-rules" {
  types   = ["aws_vpc_security_group_egress_rule"]
  rule    = "perpetual-drift"
  refused = given(target(self.security_group_id, "aws_security_group").egress)
  at      = ["security_group_id"]
  other   = target(self.security_group_id, "aws_security_group")
  message = "the group's own `egress` lists all its rules, so each apply removes this one or adds it again"
  help    = "make each rule a resource of its own"
  source  = "https://github.com/hashicorp/terraform-provider-aws/blob/v6.46.0/website/docs/r/security_group.html.markdown"
  bad     = <<-HCL
    resource "aws_security_group" "a" {
      egress { from_port = 443 }
    }
    resource "aws_vpc_security_group_egress_rule" "a" { security_group_id = aws_security_group.a.id }
  HCL
  fix     = { "egress { from_port = 443 }" = "" }
}

constraint "group-rule-beside-inline-rules" {
  types   = ["aws_security_group_rule"]
  rule    = "perpetual-drift"
  refused = given(target(self.security_group_id, "aws_security_group")[self.type])
  at      = ["security_group_id"]
  other   = target(self.security_group_id, "aws_security_group")
  message = "the group's own `${self.type}` lists all its rules, so each apply removes this one or adds it again"
  help    = "make each rule a resource of its own"
  source  = "https://github.com/hashicorp/terraform-provider-aws/blob/v6.46.0/website/docs/r/security_group.html.markdown"
  bad     = <<-HCL
    resource "aws_security_group" "a" {
      ingress { from_port = 443 }
    }
    resource "aws_security_group_rule" "a" {
      type              = "ingress"
      security_group_id = aws_security_group.a.id
    }
  HCL
  fix     = { "\"ingress\"" = "\"egress\"" }
}

constraint "route-beside-inline-routes" {
  types   = ["aws_route"]
  rule    = "perpetual-drift"
  refused = given(target(self.route_table_id, "aws_route_table").route)
  at      = ["route_table_id"]
  other   = target(self.route_table_id, "aws_route_table")
  message = "the table's own `route` lists all its routes, so each apply removes this one or adds it again"
  help    = "make each route a resource of its own"
  source  = "https://github.com/hashicorp/terraform-provider-aws/blob/v6.46.0/website/docs/r/route_table.html.markdown"
  bad     = <<-HCL
    resource "aws_route_table" "a" {
      route {
        cidr_block = "0.0.0.0/0"
        gateway_id = "igw-0123456789abcdef0"
      }
    }
    resource "aws_route_table" "b" {}
    resource "aws_route" "a" { route_table_id = aws_route_table.a.id }
  HCL
  fix     = { "aws_route_table.a.id" = "aws_route_table.b.id" }
}
