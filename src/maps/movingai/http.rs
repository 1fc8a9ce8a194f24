//! Downloading one file over a network that may be slow, unreliable or behind a proxy.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Error, Proxy, Timeout};

pub const MAX_BYTES: u64 = 1 << 30;
pub const TOO_LARGE: &str = "the download or its unpacked content is larger than the limit of 1 GiB";

const MAX_ATTEMPTS: usize = 3;
const DEFAULT_IDLE_TIMEOUT: Duration = Duration::from_secs(20);
/// This is short and is not retried, so that exp soon falls back on a stand-in behind a firewall that drops
/// packets.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// In the order that ureq reads them.
const PROXY_VARIABLES: [&str; 6] =
    ["ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"];

/// Downloads `url` into `file`, and retries after a transient failure.
pub fn get(url: &str, file: &mut File) -> Result<()> {
    let timeout = idle_timeout()?;
    let agent = build_agent(timeout)?;
    let mut attempt = 1;
    loop {
        let Err(error) = receive(&agent, url, file) else { return Ok(()) };
        let why = explain(&error, timeout) + &proxy_note(&agent, url);
        ensure!(is_transient(&error), why);
        ensure!(attempt < MAX_ATTEMPTS, "{why}, on the last of {MAX_ATTEMPTS} attempts");

        _ = writeln!(io::stderr(), "{url}: {why}; trying again");
        std::thread::sleep(timeout.min(DEFAULT_IDLE_TIMEOUT) / 20);
        attempt += 1;
    }
}

/// The value of an environment variable, unless it is unset or empty.
pub fn env_var(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// How long the server may stay silent. A transfer that keeps moving has no limit.
fn idle_timeout() -> Result<Duration> {
    let Some(written) = env_var("EXP_MAP_TIMEOUT") else { return Ok(DEFAULT_IDLE_TIMEOUT) };
    let seconds = written.trim().parse().ok().filter(|seconds| (0.1..=3600.0).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .context("EXP_MAP_TIMEOUT must be a number of seconds, from 0.1 to 3600")
}

fn build_agent(timeout: Duration) -> Result<Agent> {
    // ureq would ignore a proxy address that it cannot parse, and connect directly.
    if let Some((name, address)) = PROXY_VARIABLES.iter().find_map(|name| Some((name, env_var(name)?))) {
        Proxy::new(&address).map_err(|_| {
            anyhow!("{name} is not a proxy address; write it as http://HOST:PORT or socks5h://HOST:PORT")
        })?;
    }

    #[allow(deprecated, reason = "ring has no post-quantum secrecy, which public maps do not need")]
    let crypto_provider = rustls::crypto::ring::default_provider();
    // This fails only when an earlier download has already installed the provider.
    _ = crypto_provider.install_default();

    let connect_timeout = if timeout > DEFAULT_IDLE_TIMEOUT { timeout } else { CONNECT_TIMEOUT };
    let config = Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(root_certificates()).build())
        .timeout_resolve(Some(connect_timeout))
        .timeout_connect(Some(connect_timeout))
        .timeout_per_read(Some(timeout))
        .timeout_per_write(Some(timeout));
    Ok(config.build().new_agent())
}

/// The system's root certificates, which may include a company's own, and Mozilla's, in case the system's are
/// missing or out of date.
fn root_certificates() -> RootCerts {
    let system = rustls_native_certs::load_native_certs().certs;
    let all = system.iter().chain(webpki_root_certs::TLS_SERVER_ROOT_CERTS);
    all.map(|der| Certificate::from_der(der).to_owned()).into()
}

fn receive(agent: &Agent, url: &str, file: &mut File) -> Result<(), Error> {
    let body = agent.get(url).call()?.into_body();
    if body.content_length().is_some_and(|length| length > MAX_BYTES) {
        return Err(Error::BodyExceedsLimit(MAX_BYTES));
    }

    file.set_len(0)?;
    file.rewind()?;
    let bar = body.content_length().map_or_else(ProgressBar::no_length, ProgressBar::new);
    bar.set_style(
        ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}")
            .expect("the template is valid"),
    );
    bar.set_message(url.rsplit('/').next().unwrap_or(url).to_owned());
    let copied = io::copy(&mut bar.wrap_read(body.into_reader().take(MAX_BYTES + 1)), file);
    bar.finish_and_clear();

    if copied? > MAX_BYTES { Err(Error::BodyExceedsLimit(MAX_BYTES)) } else { Ok(()) }
}

fn is_stalled(error: &Error) -> bool {
    matches!(error, Error::Timeout(Timeout::PerRead | Timeout::PerWrite))
}

fn is_cut_off(error: &Error) -> bool {
    use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    matches!(error, Error::Io(cause) if matches!(cause.kind(), UnexpectedEof | ConnectionReset | ConnectionAborted | BrokenPipe))
}

fn is_transient(error: &Error) -> bool {
    is_stalled(error) || is_cut_off(error) || matches!(error, Error::StatusCode(408 | 429 | 500 | 502..=504))
}

fn explain(error: &Error, timeout: Duration) -> String {
    let message = error.to_string();
    match error {
        Error::BodyExceedsLimit(_) => TOO_LARGE.into(),
        _ if is_stalled(error) => format!("the server sent nothing for {} s", timeout.as_secs_f64()),
        _ if is_cut_off(error) => "the download was cut off".into(),
        _ if message.contains("UnknownIssuer") => {
            let advice =
                "if your proxy signed it, set SSL_CERT_FILE to a PEM file with the proxy's certificate";
            format!(
                "the server's certificate is not signed by an authority that this system trusts; {advice}"
            )
        }
        _ => message,
    }
}

/// Names the proxy for an error message, because the proxy may be at fault. Its password is left out.
fn proxy_note(agent: &Agent, url: &str) -> String {
    let proxy = agent.config().proxy().filter(|proxy| url.parse().is_ok_and(|uri| !proxy.is_no_proxy(&uri)));
    proxy.map(|proxy| format!(" (through the proxy {}:{})", proxy.host(), proxy.port())).unwrap_or_default()
}
