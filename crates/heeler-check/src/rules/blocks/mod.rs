//! The contract of building blocks and backplanes.

reviewed! {
    block_has_backend,
    block_has_provider,
    block_generates_code,
    block_without_backplane,
    block_without_test,
    block_interface_undocumented,
    config_tf_not_sensitive,
    backplane_creates_principal,
    backplane_creates_backend,
    backplane_without_principals_input,
    missing_permission,
    plan_identity_can_write,
    overbroad_grant,
    api_enabled_outside_tenant,
    provider_alias_not_passed,
    invalid_block_declaration,
    block_outside_tenant,
    tenant_need_unmet,
    budget_threshold_equality,
    unstable_start_date,
}
