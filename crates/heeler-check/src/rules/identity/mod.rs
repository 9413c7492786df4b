//! Identities: Azure's in Terraform and in Bicep, and those of pipelines on any cloud.

mod azure;

reviewed! {
    identity_propagation_race,
    role_assignment_principal_type,
    identity_not_reusable,
    existing_resource_scope,
    bicep_module_incomplete,
    subscription_alias_not_shared,
    unreviewed_code_can_write,
}
