mock_provider "aws" {
  mock_data "aws_availability_zones" {
    defaults = { names = ["eu-west-1a", "eu-west-1b", "eu-west-1c"] }
  }

  mock_resource "aws_iam_role" {
    defaults = { arn = "arn:aws:iam::111122223333:role/made", name = "made" }
  }

  mock_resource "aws_cloudwatch_log_group" {
    defaults = { arn = "arn:aws:logs:eu-west-1:111122223333:log-group:made" }
  }
}

variables {
  address_space = "10.1.0.0/24"
}

run "bad_input_is_refused" {
  command = plan

  variables {
    address_space = "10.1.0.0/25"
    name          = "two words"
    zone_count    = 1
  }

  expect_failures = [var.address_space, var.name, var.zone_count]
}

run "host_bits_and_spare_gateways_are_refused" {
  command = plan

  variables {
    address_space = "10.1.1.0/22"
    nat_gateways  = 3
  }

  expect_failures = [var.address_space, var.nat_gateways]
}

run "without_gateways_nothing_leads_out" {
  command = plan

  variables {
    nat_gateways = 0
  }

  assert {
    condition     = length(aws_internet_gateway.this) + length(aws_route.private) + length(output.public_subnet_ids) == 0
    error_message = "There should be no way to the internet."
  }
}

run "two_private_zones_share_one_gateway" {
  assert {
    condition     = aws_subnet.private[*].cidr_block == ["10.1.0.0/26", "10.1.0.64/26"] && aws_subnet.private[*].availability_zone == ["eu-west-1a", "eu-west-1b"]
    error_message = "Each zone should have a quarter of the range."
  }

  assert {
    condition     = output.subnet_ids == aws_subnet.private[*].id && output.subnet_id == aws_subnet.private[0].id
    error_message = "Other blocks should get the private subnets."
  }

  assert {
    condition     = aws_route.private[*].nat_gateway_id == [aws_nat_gateway.this[0].id, aws_nat_gateway.this[0].id]
    error_message = "Both zones should use the one gateway."
  }

  assert {
    condition     = length(aws_default_security_group.this.ingress) + length(aws_default_security_group.this.egress) == 0 && aws_flow_log.this.traffic_type == "REJECT"
    error_message = "The default group should be closed, and what is rejected should be logged."
  }
}

run "a_third_zone_moves_no_subnet" {
  variables {
    zone_count   = 3
    nat_gateways = 3
  }

  assert {
    condition     = aws_subnet.private[*].cidr_block == ["10.1.0.0/26", "10.1.0.64/26", "10.1.0.128/26"] && aws_subnet.public[*].cidr_block == ["10.1.0.192/28", "10.1.0.208/28", "10.1.0.224/28"]
    error_message = "The subnets should keep their ranges, and not overlap."
  }

  assert {
    condition     = aws_route.private[*].nat_gateway_id == aws_nat_gateway.this[*].id
    error_message = "Each zone should use its own gateway."
  }
}
