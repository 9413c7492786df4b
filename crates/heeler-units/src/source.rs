//! `terraform.source`: where a unit's code comes from, and where Terragrunt would put it.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use heeler_syntax::{Diagnostic, Span};
use path_clean::clean;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use sha1::{Digest, Sha1};

use crate::sections::Of;
use crate::{CACHE_DIRECTORY, Evaluated, Unit, schema};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Local(PathBuf),
    Git {
        url: String,
        reference: Option<String>,
    },
    /// A registry module, an archive or a bucket, which the engine downloads.
    Engine {
        address: String,
        version: Option<String>,
    },
}

#[derive(Clone, Debug)]
pub struct Source {
    /// What stands before `//`. All of it is copied.
    pub location: Location,
    /// What stands after `//`: where in the copy the engine runs.
    pub subdirectory: PathBuf,
    pub span: Span,
    /// Whether the command line has put it in the place of the unit's own.
    pub is_given: bool,
    /// Set if the location is an archive on this machine, which the engine unpacks.
    pub(crate) archive: Option<PathBuf>,
    /// The location as Terragrunt spells it before hashing it.
    identity: String,
}

/// The name that Terragrunt gives a cache folder.
pub fn path_hash(text: &str) -> String {
    URL_SAFE_NO_PAD.encode(Sha1::digest(text))
}

impl Unit<'_> {
    /// With no `source`, the unit's own folder is the source.
    pub fn source(&self) -> Evaluated<Source> {
        let record = self.single_or_empty(&schema::TERRAFORM, &|name| name == "source")?;
        let (text, span) = (record.text("source")?, record.span_of("source"));
        let given = self.context.given_source(text, self.place(), span)?;
        Ok(given.map_or_else(|| Source::parse(text.unwrap_or("."), self.place(), span), Ok)?)
    }

    pub fn cache_directory(&self) -> Evaluated<PathBuf> {
        if let Some(given) = &self.context.invocation.overrides.cache {
            return Ok(given.clone());
        }
        let arguments = self.arguments(Of::MergedUnit, &|name| name == "download_dir")?;
        let chosen = arguments.text("download_dir")?.filter(|chosen| !chosen.is_empty());
        Ok(clean(self.place().join(chosen.unwrap_or(CACHE_DIRECTORY))))
    }
}

impl Source {
    pub fn parse(text: &str, directory: &Path, span: Span) -> Result<Self, Diagnostic> {
        let invalid = |cause: &str| Diagnostic::error(span, format!("invalid `source`: {cause}"));
        let (address, query) = text.split_once('?').unwrap_or((text, ""));
        let after_scheme = address.find("://").map_or(0, |at| at + 3);
        let (root, subdirectory) = address.split_at(
            address[after_scheme..].find("//").map_or(address.len(), |at| after_scheme + at),
        );
        let (getter, root) = root
            .split_once("::")
            .filter(|(getter, _)| getter.chars().all(char::is_alphanumeric))
            .unwrap_or(("", root));
        let mut subdirectory = PathBuf::from(subdirectory.trim_start_matches('/'));
        let mut archive = None;
        let (location, identity) = if let Some((url, inside)) = git_url(getter, root) {
            subdirectory = Path::new(inside).join(subdirectory);
            let is_known_to_terragrunt =
                getter == "git" || !root.contains("://") || hosted_repository(root).is_some();
            let identity = if is_known_to_terragrunt { format!("git::{url}") } else { url.clone() };
            (git_location(url, query).map_err(|cause| invalid(&cause))?, identity)
        } else if let Some(module) = root.strip_prefix("tfr://") {
            let address = registry_address(module);
            (Location::Engine { address, version: parameter(query, "version") }, root.to_owned())
        } else if let Some(path) = local_path(getter, root) {
            let path = clean(directory.join(path));
            let identity =
                format!("file://{}", utf8_percent_encode(&path.to_string_lossy(), ESCAPED_IN_URL));
            if path.is_absolute() && ARCHIVES.iter().any(|ending| identity.ends_with(ending)) {
                archive = Some(path);
                (Location::Engine { address: identity.clone(), version: None }, identity)
            } else {
                (Location::Local(path), identity)
            }
        } else {
            let identity =
                if getter.is_empty() { root.to_owned() } else { format!("{getter}::{root}") };
            let address =
                if query.is_empty() { identity.clone() } else { format!("{identity}?{query}") };
            (Location::Engine { address, version: None }, identity)
        };
        let subdirectory = clean(subdirectory);
        if subdirectory.starts_with("..") {
            return Err(invalid("the part after `//` leads out of the part before it"));
        }
        Ok(Self {
            location,
            subdirectory: subdirectory
                .components()
                .filter(|part| part.as_os_str() != ".")
                .collect(),
            is_given: false,
            span,
            archive,
            identity,
        })
    }

    /// Reads the `source` of a `module` block, by the engine's rules where they are not Terragrunt's.
    pub fn parse_module(text: &str, span: Span) -> Result<Self, Diagnostic> {
        let package = text.split("//").next().unwrap_or(text);
        if registry_host(package).is_some() {
            return Self::parse(&format!("tfr://{text}"), Path::new(""), span);
        }
        let mut source = Self::parse(text, Path::new(""), span)?;
        // Only `./` and `../` start a module's path, so any other is a registry's address.
        if let Location::Local(path) = &source.location
            && path.is_relative()
        {
            source.location =
                Location::Engine { address: path.to_string_lossy().into_owned(), version: None };
        }
        Ok(source)
    }

    /// The folder in `cache` that receives the copy for the unit in `unit`.
    pub fn checkout(&self, cache: &Path, unit: &Path) -> PathBuf {
        cache.join(path_hash(&unit.to_string_lossy())).join(path_hash(&self.identity))
    }

    /// Where in that copy the engine runs.
    pub fn working_directory(&self, cache: &Path, unit: &Path) -> PathBuf {
        clean(self.checkout(cache, unit).join(&self.subdirectory))
    }
}

const ARCHIVES: [&str; 7] = [".zip", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz"];

const ESCAPED_IN_URL: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~')
    .remove(b'/')
    .remove(b'$')
    .remove(b'&')
    .remove(b'+')
    .remove(b',')
    .remove(b':')
    .remove(b';')
    .remove(b'=')
    .remove(b'@');

/// The host of `address`, if the engine takes that for `HOST/NAMESPACE/NAME/SYSTEM` in a registry.
pub fn registry_host(address: &str) -> Option<&str> {
    let [host, namespace, name, system] = address.split('/').collect::<Vec<_>>()[..] else {
        return None;
    };
    let is_made_of = |text: &str, marks: &str| {
        !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || marks.contains(c))
    };
    let is_host = is_made_of(host, "-.:")
        && host.trim_matches('.').contains('.')
        && !host.contains("::")
        && !matches!(host, "github.com" | "bitbucket.org");
    let is_module = is_made_of(namespace, "-_") && is_made_of(name, "-_") && is_made_of(system, "");
    (is_host && is_module).then_some(host)
}

/// With no host, it is the one that Terragrunt's variable names, or else the engine's own.
fn registry_address(module: &str) -> String {
    let host = std::env::var_os("TG_TF_DEFAULT_REGISTRY_HOST").filter(|host| !host.is_empty());
    match host.filter(|_| module.starts_with('/')) {
        Some(host) => format!("{}/{}", host.to_string_lossy(), module.trim_matches('/')),
        None => module.trim_matches('/').to_owned(),
    }
}

fn parameter(query: &str, name: &str) -> Option<String> {
    let value = query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))?;
    Some(percent_decode_str(value).decode_utf8_lossy().into_owned())
        .filter(|value| !value.is_empty())
}

fn local_path(getter: &str, root: &str) -> Option<String> {
    if let Some(path) = root.strip_prefix("file://") {
        return Some(percent_decode_str(path).decode_utf8_lossy().into_owned());
    }
    let host = root.split('/').next().unwrap_or_default();
    let is_bucket = host.ends_with(".amazonaws.com") || host.ends_with(".googleapis.com");
    (matches!(getter, "" | "file") && !root.contains("://") && !is_bucket).then(|| root.to_owned())
}

/// The URL and the path inside it, for a repository on a host that needs no `git::`.
fn hosted_repository(root: &str) -> Option<(String, &str)> {
    let bare =
        root.strip_prefix("https://").or_else(|| root.strip_prefix("http://")).unwrap_or(root);
    let is_archive = [".zip", ".tar.gz", ".tgz"].iter().any(|suffix| bare.ends_with(suffix));
    if is_archive
        || !["github.com/", "gitlab.com/", "bitbucket.org/"]
            .iter()
            .any(|host| bare.starts_with(host))
    {
        return None;
    }
    let third_slash = bare.match_indices('/').nth(2).map(|(at, _)| at);
    let end = if bare.ends_with(".git") {
        None
    } else {
        bare.find(".git/").map(|at| at + 4).or(third_slash)
    };
    let (repository, inside) = bare.split_at(end.unwrap_or(bare.len()));
    Some((
        format!("https://{}.git", repository.trim_end_matches(".git")),
        inside.trim_start_matches('/'),
    ))
}

fn git_url<'a>(getter: &str, root: &'a str) -> Option<(String, &'a str)> {
    if !matches!(getter, "" | "git") {
        return None;
    }
    if root.contains("://") {
        let hosted = hosted_repository(root).filter(|_| getter.is_empty());
        let is_git = getter == "git"
            || root.starts_with("git://")
            || root.starts_with("ssh://")
            || (root.ends_with(".git") && !root.starts_with("file://"));
        return hosted.or_else(|| is_git.then(|| (root.to_owned(), "")));
    }
    match root.split_once(':').filter(|(login, _)| login.contains('@') && !login.contains('/')) {
        Some((login, path)) => {
            Some((format!("ssh://{login}/{}", path.trim_start_matches('/')), ""))
        }
        None => hosted_repository(root).or_else(|| {
            (getter == "git" && root.starts_with('/')).then(|| (format!("file://{root}"), ""))
        }),
    }
}

fn git_location(url: String, query: &str) -> Result<Location, String> {
    let mut names =
        query.split('&').filter_map(|pair| pair.split('=').next()).filter(|name| !name.is_empty());
    if let Some(name) = names.find(|name| !matches!(*name, "ref" | "depth")) {
        return Err(format!("heeler does not support the git parameter `{name}`"));
    }
    let reference = parameter(query, "ref");
    if url.starts_with('-')
        || reference.as_ref().is_some_and(|reference| reference.starts_with('-'))
    {
        return Err("a URL or `ref` cannot start with `-`".to_owned());
    }
    Ok(Location::Git { url, reference })
}

#[cfg(test)]
mod tests {
    use heeler_syntax::FileId;

    use super::*;

    fn parse(text: &str) -> Result<Source, Diagnostic> {
        Source::parse(text, Path::new("/repo/live/app"), Span::new(FileId::DETACHED, 0..0))
    }

    /// The hashes are those of `get_working_dir()` in Terragrunt 1.0.6.
    #[test]
    fn cache_folders_are_terragrunts() {
        for (text, hash, subdirectory) in [
            ("../../modules//a/b", "imBM014qq37CwrkYyYb5XDgiJm0", "a/b"),
            ("/repo/modules/", "imBM014qq37CwrkYyYb5XDgiJm0", ""),
            ("/tmp/gs/x y+@é/", "IU4Uh1JMrK3opCwUyotWfe3K3aQ", ""),
            ("https://github.com/o/r.git//m?ref=v1", "sBFk3-t4Xv_8cVmD-CFLU4FQWao", "m"),
            ("github.com/o/r//m?ref=v1", "sBFk3-t4Xv_8cVmD-CFLU4FQWao", "m"),
            ("github.com/o/r/m", "sBFk3-t4Xv_8cVmD-CFLU4FQWao", "m"),
            ("git@github.com:o/r.git//m?ref=v1", "T-cHMYE3LxASqAchNEKx7T0QIMA", "m"),
            ("git::git@example.com:o/r.git", "XPofNkGFdzueHGDSNGqvlvjjOIM", ""),
            ("git::https://example.com/o/r//m", "ZhShGLSzw0qdyTOTaQ4GZzQwku4", "m"),
            ("tfr:///o/r/aws//m?version=1.0", "Nt38ngjgVX2gvZT61ORF9qdV3C4", "m"),
        ] {
            let source = parse(text).unwrap();
            let checkout = source.checkout(Path::new("c"), Path::new("/repo/live/app"));
            assert_eq!(checkout, Path::new("c/vpynI_TvHfP5XhA7oxlvubhdwks").join(hash), "{text}");
            assert_eq!(source.subdirectory, Path::new(subdirectory), "{text}");
        }
    }

    #[test]
    fn a_module_with_four_parts_is_in_a_registry_unless_its_host_is_kept_for_git() {
        let nowhere = Span::new(FileId::DETACHED, 0..0);
        let source = Source::parse_module("gitlab.com/group/net/aws//part", nowhere).unwrap();
        let address = "gitlab.com/group/net/aws".to_owned();
        assert_eq!(source.location, Location::Engine { address, version: None });
        assert_eq!(source.subdirectory, Path::new("part"));
        for text in ["github.com/o/r/part", "gitlab.com/o/group/r.git", "git@gitlab.com:o/a/b/c"] {
            let location = Source::parse_module(text, nowhere).unwrap().location;
            assert!(matches!(location, Location::Git { .. }), "{text}");
        }
        // A unit's source is Terragrunt's to read, which takes it for git.
        assert!(matches!(parse("gitlab.com/o/r/part").unwrap().location, Location::Git { .. }));
    }

    #[test]
    fn locations() {
        let git = |url: &str, reference: &str| Location::Git {
            url: url.into(),
            reference: Some(reference.into()),
        };
        let engine = |address: &str, version: Option<&str>| Location::Engine {
            address: address.into(),
            version: version.map(Into::into),
        };
        for (text, expected) in [
            (".//.", Location::Local("/repo/live/app".into())),
            ("../a b.zip//m", engine("file:///repo/live/a%20b.zip", None)),
            (
                "git::ssh://git@host:2222/r.git//m?depth=1&ref=a%2Fb",
                git("ssh://git@host:2222/r.git", "a/b"),
            ),
            (
                "https://gitlab.com/o/group/r.git//m?ref=v1",
                git("https://gitlab.com/o/group/r.git", "v1"),
            ),
            ("https://example.com/r.git?ref=v1", git("https://example.com/r.git", "v1")),
            ("tfr://example.com/o/r/aws?version=1.0", engine("example.com/o/r/aws", Some("1.0"))),
            (
                "s3::https://s3.example.com/b/m.zip//m?x=1",
                engine("s3::https://s3.example.com/b/m.zip?x=1", None),
            ),
        ] {
            assert_eq!(parse(text).unwrap().location, expected, "{text}");
        }
        for text in
            ["../m//../..", "git::https://h/r?sshkey=x", "git::https://h/r?ref=--upload-pack=x"]
        {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
