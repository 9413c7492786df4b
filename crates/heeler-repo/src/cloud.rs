/// A type of platform that the built-in hub has modules for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cloud {
    Aws,
    Azure,
    Gcp,
    /// The hub's platform that needs no cloud.
    #[default]
    Local,
}

impl Cloud {
    pub const ALL: [Self; 4] = [Self::Aws, Self::Azure, Self::Gcp, Self::Local];

    /// As in a block's id, and in a platform's front matter.
    pub fn name(self) -> &'static str {
        match self {
            Self::Aws => "aws",
            Self::Azure => "azure",
            Self::Gcp => "gcp",
            Self::Local => "local",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|cloud| cloud.name() == name)
    }

    /// The type of the resource that is one of its tenants.
    pub fn account_resource(self) -> Option<&'static str> {
        match self {
            Self::Aws => Some("aws_organizations_account"),
            Self::Azure => Some("azurerm_subscription"),
            Self::Gcp => Some("google_project"),
            Self::Local => None,
        }
    }

    /// The key in its section of the front matter that names the account.
    pub fn account_key(self) -> Option<&'static str> {
        match self {
            Self::Aws => Some("accountId"),
            Self::Azure => Some("aadTenantId"),
            Self::Gcp => Some("organization"),
            Self::Local => None,
        }
    }
}
