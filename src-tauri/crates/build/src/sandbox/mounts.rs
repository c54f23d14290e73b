//! What a sandbox holds: bubblewrap's arguments, and the commands' environment.

use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use crate::net::registries;
use crate::project::INSIDE;

pub(super) const KEEPER: &str = "/run/keeper";
const PROGRAMS: [&str; 8] =
    ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store"];
/// The parts of /etc that programs need in order to start, and to trust a registry.
const SETTINGS: [&str; 10] = [
    "alternatives",
    "ld.so.cache",
    "ld.so.conf",
    "ld.so.conf.d",
    "mime.types",
    "ssl/certs",
    "ssl/openssl.cnf",
    "pki/tls/certs",
    "pki/ca-trust/extracted",
    "ca-certificates/extracted",
];
const CERTIFICATES: [&str; 2] =
    ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"];

/// Installations outside the system's folders that the user lends, such as nvm's Node.
fn lent_programs() -> Vec<PathBuf> {
    let listed = std::env::var_os("LURELAB_SANDBOX_PROGRAMS").unwrap_or_default();
    std::env::split_paths(&listed).filter(|it| it.is_absolute()).collect()
}

/// `scratch` is an empty folder for the sandbox's temporary files.
pub(super) fn arguments(project: &Path, scratch: &Path) -> std::io::Result<Vec<OsString>> {
    let isolation = "--unshare-all --unshare-user --cap-drop ALL --as-pid-1 --new-session --hostname sandbox \
                     --proc /proc --dev /dev";
    let mut all = Vec::from_iter(isolation.split_whitespace().map(OsString::from));
    let mut mount =
        |how: &str, from: &Path, at: &Path| all.extend([how.into(), from.into(), at.into()]);
    let (user, group) = (rustix::process::getuid().as_raw(), rustix::process::getgid().as_raw());
    let own = [
        ("hosts", "127.0.0.1 localhost sandbox\n".to_owned()),
        ("passwd", format!("builder:x:{user}:{group}::/tmp:/bin/sh\n")),
    ];
    for (name, content) in own {
        std::fs::write(scratch.join(name), content)?;
        mount("--ro-bind", &scratch.join(name), &Path::new("/etc").join(name));
    }
    std::fs::create_dir_all(scratch.join("tmp/.shm"))?;
    mount("--bind", &scratch.join("tmp"), "/tmp".as_ref());
    mount("--bind", &scratch.join("tmp/.shm"), "/dev/shm".as_ref());
    let settings = SETTINGS.map(|it| Path::new("/etc").join(it));
    for path in PROGRAMS.map(PathBuf::from).into_iter().chain(settings).chain(lent_programs()) {
        mount("--ro-bind-try", &path, &path);
    }
    mount("--ro-bind", &std::env::current_exe()?, KEEPER.as_ref());
    mount("--bind", project, INSIDE.as_ref());
    all.extend(
        ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", INSIDE].map(OsString::from),
    );
    Ok(all)
}

/// All of it: nothing is inherited.
pub(super) fn environment(port: u16, proxy: Option<SocketAddr>) -> Vec<(&'static str, String)> {
    let packages = format!("{INSIDE}/.packages");
    let lent = lent_programs().into_iter().map(|it| format!("{}/bin:", it.display()));
    let mut all = super::variables(port);
    all.extend([
        (
            "PATH",
            format!("{}/usr/local/bin:/usr/bin:/bin:{packages}/bin", lent.collect::<String>()),
        ),
        ("HOME", "/tmp".into()),
        ("LANG", "C.UTF-8".into()),
        // The system's packages cannot be written, so pip falls back on this folder.
        ("PYTHONUSERBASE", packages),
        ("PIP_BREAK_SYSTEM_PACKAGES", "1".into()),
        ("PIP_ROOT_USER_ACTION", "ignore".into()),
    ]);
    let Some(proxy) = proxy else {
        all.extend([("PIP_RETRIES", "0".into()), ("npm_config_fetch_retries", "0".into())]);
        return all;
    };
    all.extend(
        ["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"]
            .map(|it| (it, format!("http://{proxy}"))),
    );
    all.extend(["no_proxy", "NO_PROXY"].map(|it| (it, "localhost,127.0.0.1,::1".into())));
    all.extend(registries().map(|(name, url)| (name, url.into())));
    if let Some(bundle) = CERTIFICATES.into_iter().find(|it| Path::new(it).exists()) {
        all.extend(["PIP_CERT", "NODE_EXTRA_CA_CERTS"].map(|it| (it, bundle.into())));
    }
    all
}
