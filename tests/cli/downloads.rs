//! Fetching maps, from a server of the test's own.

use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use crate::sandbox::{Said, Sandbox};

const MAP: &str = "type octile\nheight 1\nwidth 3\nmap\n...\n";
const EXPERIMENT: &str = "{cases: 1, maps: [{movingai: dao/a, stand_in: keep-80.map}]}";

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn reply(status: &str, length: usize, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n").as_bytes(), body]
        .concat()
}

fn ok(body: &[u8]) -> Vec<u8> {
    reply("200 OK", body.len(), body)
}

/// Starts a server that calls `answer` with each connection and its index.
fn serve(answer: impl Fn(usize, TcpStream) + Send + Sync + 'static) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        let answer = &answer;
        thread::scope(|scope| {
            for (number, stream) in listener.incoming().flatten().enumerate() {
                scope.spawn(move || answer(number, stream));
            }
        })
    });
    address
}

/// Reads a request, and returns its path.
fn requested(stream: impl Read) -> Option<String> {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    Some(request.first()?.split(' ').nth(1)?.into())
}

/// A command that runs exp with `url` as its source of maps, and with no proxy.
fn served_by(url: &str, sandbox: &Sandbox, arguments: &str) -> Command {
    let mut command = sandbox.command(arguments);
    for proxy in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
        command.env_remove(proxy).env_remove(proxy.to_uppercase());
    }
    command.env("EXP_OFFLINE", "0").env("EXP_MAP_URL", url).env("EXP_MAP_TIMEOUT", "2");
    command
}

/// Runs exp against a server that has these replies, by path, and a 404 for the rest.
fn online(sandbox: &Sandbox, arguments: &str, replies: Vec<(&'static str, Vec<u8>)>) -> Said {
    let server = serve(move |_, mut stream| {
        let wanted = requested(&stream);
        let found = replies.iter().find(|(path, _)| wanted.as_deref() == Some(path));
        _ = stream.write_all(&found.map_or(reply("404 Not Found", 0, b""), |(_, reply)| reply.clone()));
    });
    Said::by(&mut served_by(&format!("http://{server}"), sandbox, arguments))
}

fn one_map() -> Vec<u8> {
    ok(&zip(&[("a.map", MAP)]))
}

fn three_maps() -> Vec<(&'static str, Vec<u8>)> {
    vec![("/dao/dao-map.zip", ok(&zip(&[("a.map", MAP), ("b.map", MAP), ("c.map", MAP)])))]
}

/// Sends the first `length` bytes of a good reply, and then nothing until exp hangs up.
fn stall(mut stream: TcpStream, length: usize) {
    _ = stream.write_all(&one_map()[..length]);
    _ = stream.read(&mut [0]);
}

#[test]
fn a_missing_map_is_downloaded_before_its_stand_in_is_considered() {
    let moved = reply("302 Found\r\nLocation: /elsewhere.zip", 0, b"");
    let servers = [
        vec![("/dao/dao-map.zip", ok(&zip(&[("a.map", MAP)])))],
        vec![(
            "/dao/dao-map.zip",
            ok(&zip(&[("maps/dao/a.map", MAP), ("../../evil.map", MAP), ("readme.txt", "")])),
        )],
        vec![("/dao/dao-map.zip", moved), ("/elsewhere.zip", ok(&zip(&[("a.map", MAP)])))],
    ];
    for replies in servers {
        let sandbox = Sandbox::with(EXPERIMENT);
        online(&sandbox, "run e.yaml --out r", replies).exits(0).says("dao-a");
        assert_eq!(
            sandbox.shell("find cache -type f | sort; find . -name 'evil*'").out,
            "cache/dao/a.map\ncache/dao/exp-maps.txt\n"
        );
    }
}

#[test]
fn a_failed_download_leaves_nothing_and_says_why() {
    let good = zip(&[("a.map", MAP)]);
    let failures = [
        (reply("404 Not Found", 0, b""), "404"),
        (reply("200 OK", good.len(), &good[..40]), "cut off"),
        (ok(b"<html>Please log in</html>"), "not a zip"),
        (reply("200 OK", 2 << 30, b""), "1 GiB"),
    ];
    for (failure, cause) in failures {
        let sandbox = Sandbox::with(EXPERIMENT);
        let replies = vec![("/dao/dao-map.zip", failure)];
        online(&sandbox, "maps fetch dao", replies.clone()).exits(2).says(cause);
        online(&sandbox, "run e.yaml --out r", replies).exits(0).says(cause).says("keep-80 (stand-in)");
        assert_eq!(sandbox.shell("find cache -mindepth 2").out, "");
    }
}

#[test]
fn fetch_brings_scenarios_too_and_check_and_offline_bring_nothing() {
    let sandbox = Sandbox::with(EXPERIMENT);
    let replies = vec![
        ("/dao/dao-map.zip", ok(&zip(&[("a.map", MAP)]))),
        ("/dao/dao-scen.zip", ok(&zip(&[("a.map.scen", "version 1\n")]))),
    ];
    online(&sandbox, "check e.yaml", replies.clone()).exits(0).says("will try to download");
    online(&sandbox, "run e.yaml --offline --out r", replies.clone()).exits(0).says("offline");
    assert!(!sandbox.path("cache").exists());
    online(&sandbox, "maps fetch dao", replies).exits(0).says("1 map, 1 scenario");
    assert_eq!(sandbox.exp("maps list dao").exits(0).out, "dao/a\n");
    sandbox.exp("maps show dao/a").exits(0).says("3 x 1");
}

#[test]
fn a_silent_server_gets_three_attempts_and_then_the_stand_in_is_used() {
    for length in [0, 20, 100] {
        let sandbox = Sandbox::with(EXPERIMENT);
        let (tell, attempts) = mpsc::channel();
        let server = serve(move |_, stream| {
            tell.send(requested(&stream)).unwrap();
            stall(stream, length);
        });

        let mut command = served_by(&format!("http://{server}"), &sandbox, "run e.yaml --out r");
        let said = Said::by(command.env("EXP_MAP_TIMEOUT", "0.3")).exits(0);
        let err = said.says("the server sent nothing for 0.3 s").says("keep-80 (stand-in)").err;
        assert_eq!((attempts.iter().take(3).count(), err.matches("trying again").count()), (3, 2));
        assert_eq!(sandbox.shell("find cache -mindepth 2").out, "");
    }
}

#[test]
fn a_transient_failure_is_retried_and_a_missing_file_is_not() {
    let failures: [fn(TcpStream); 4] = [
        |stream| stall(stream, 100),
        |mut stream| _ = stream.write_all(&reply("200 OK", 9000, &[b'x'; 5000])),
        |mut stream| _ = stream.write_all(&reply("503 Service Unavailable", 0, b"")),
        drop,
    ];
    for fail in failures {
        let sandbox = Sandbox::with(EXPERIMENT);
        let server = serve(move |number, mut stream| {
            requested(&stream);
            if number == 0 { fail(stream) } else { _ = stream.write_all(&one_map()) }
        });
        let said = Said::by(&mut served_by(&format!("http://{server}"), &sandbox, "run e.yaml --out r"));
        said.exits(0).says("trying again").says("dao-a");
    }

    let said = online(&Sandbox::with(""), "maps fetch dao", Vec::new()).exits(2).says("404");
    assert!(!said.err.contains("again"));
}

#[test]
fn a_slow_transfer_may_take_longer_than_the_idle_timeout() {
    let sandbox = Sandbox::with(EXPERIMENT);
    let server = serve(|_, mut stream| {
        requested(&stream);
        let whole = one_map();
        for piece in whole.chunks(whole.len() / 30) {
            _ = stream.write_all(piece);
            thread::sleep(Duration::from_millis(100));
        }
    });
    let said = Said::by(&mut served_by(&format!("http://{server}"), &sandbox, "run e.yaml --out r"));
    assert!(!said.exits(0).says("dao-a").err.contains("again"));
}

#[test]
fn a_socks_proxy_is_used_and_an_unusable_one_is_never_bypassed() {
    let origin = serve(|_, mut stream| {
        requested(&stream);
        _ = stream.write_all(&ok(&zip(&[("direct.map", MAP)])));
    });
    // The proxy answers the request itself, with a different map from the origin's.
    let proxy = serve(move |_, mut stream| {
        let mut request = [0; 10];
        stream.read_exact(&mut request[..3]).unwrap();
        stream.write_all(&[5, 0]).unwrap();
        stream.read_exact(&mut request).unwrap();
        assert_eq!(request[8..], origin.port().to_be_bytes());
        stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
        requested(&stream);
        _ = stream.write_all(&ok(&zip(&[("proxied.map", MAP)])));
    });
    let refusing = serve(|_, mut stream| {
        _ = stream.read_exact(&mut [0; 3]);
        _ = stream.write_all(&[5, 0xff]);
    });

    let run = |variables: &[(&str, &str)]| {
        let sandbox = Sandbox::with("{cases: 1, maps: [{movingai: dao/*}]}");
        Said::by(served_by(&format!("http://{origin}"), &sandbox, "run e.yaml").envs(variables.to_vec()))
    };
    run(&[("ALL_PROXY", &format!("socks5://{proxy}"))]).exits(0).says("dao-proxied");
    run(&[("all_proxy", &format!("socks5h://{proxy}"))]).exits(0).says("dao-proxied");
    run(&[("ALL_PROXY", &format!("socks5://{proxy}")), ("NO_PROXY", "127.0.0.1")])
        .exits(0)
        .says("dao-direct");
    run(&[("ALL_PROXY", &format!("socks6://{proxy}"))]).exits(2).says("ALL_PROXY is not a proxy address");
    let said = run(&[("ALL_PROXY", &format!("socks5://me:secret@{refusing}"))]).exits(2);
    assert!(!said.says(&format!("through the proxy {refusing}")).err.contains("secret"));
}

#[test]
fn a_certificate_is_trusted_once_the_system_trusts_it() {
    let rcgen::CertifiedKey { cert, signing_key } =
        rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    #[allow(deprecated, reason = "it is what exp itself uses")]
    let crypto_provider = rustls::crypto::ring::default_provider();
    let builder = rustls::ServerConfig::builder_with_provider(crypto_provider.into());
    let builder = builder.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let key = signing_key.serialize_der().try_into().unwrap();
    let config = Arc::new(builder.with_single_cert(vec![cert.der().clone()], key).unwrap());
    let server = serve(move |_, socket| {
        let mut stream =
            rustls::StreamOwned::new(rustls::ServerConnection::new(config.clone()).unwrap(), socket);
        if requested(&mut stream).is_some() {
            _ = stream.write_all(&one_map());
        }
    });

    let sandbox = Sandbox::with("{cases: 1, maps: [{movingai: dao/a}]}");
    sandbox.write("company.pem", cert.pem());
    let mut command = served_by(&format!("https://{server}"), &sandbox, "run e.yaml");
    Said::by(&mut command).exits(2).says("SSL_CERT_FILE");
    Said::by(command.env("SSL_CERT_FILE", "company.pem")).exits(0).says("dao-a");
}

#[test]
fn a_glob_completes_a_set_and_keeps_the_maps_that_are_there() {
    let sandbox = Sandbox::with("{cases: 1, maps: [{movingai: dao/*}]}");
    let edited = MAP.replace("...", "..@");
    sandbox.write("cache/dao/a.map", &edited);
    assert!(!online(&sandbox, "run e.yaml", three_maps()).exits(0).says("dao-c").err.contains("warning"));
    assert_eq!(sandbox.read("cache/dao/a.map"), edited);
    assert!(!sandbox.exp("run e.yaml").exits(0).says("dao-c").err.contains("warning"));

    std::fs::remove_file(sandbox.path("cache/dao/b.map")).unwrap();
    sandbox.exp("run e.yaml").exits(2).says("only 2 of the 3 maps").says("exp maps fetch dao");
    sandbox.exp("run e.yaml --set 'maps.0.movingai=dao/[ac]'").exits(0);
    sandbox.exp("run e.yaml --set maps.0.stand_in=keep-80.map").exits(0).says("keep-80 (stand-in)");
    online(&sandbox, "run e.yaml", three_maps()).exits(0).says("dao-b");
    online(&sandbox, "maps fetch dao", three_maps()).exits(0);
    assert_eq!(sandbox.read("cache/dao/a.map"), MAP);
}

#[test]
fn a_set_with_no_list_works_offline_with_a_warning_until_a_list_is_written() {
    let sandbox = Sandbox::with("{cases: 1, maps: [{movingai: dao/*}]}");
    sandbox.write("cache/dao/a.map", MAP);
    sandbox.write("cache/dao/._a.map", "\0");
    sandbox.exp("run e.yaml").exits(0).says("dao-a").says("may not be the whole set");
    online(&sandbox, "run e.yaml", Vec::new()).exits(0).says("may not be the whole set").says("404");
    sandbox.exp("maps list").exits(0).says("unknown");
    assert!(!sandbox.exp("run e.yaml --set maps.0.movingai=dao/a").exits(0).err.contains("warning"));

    sandbox.shell("cd cache/dao && ls *.map > exp-maps.txt").exits(0);
    assert!(!sandbox.exp("run e.yaml").exits(0).err.contains("warning"));
}

#[test]
fn the_multi_agent_set_gets_both_zips_of_scenarios_or_neither() {
    let scenario = |goal| format!("version 1\n0\ta.map\t3\t1\t0\t0\t{goal}\t0\t{goal}\n");
    let replies = vec![
        ("/mapf/mapf-map.zip", one_map()),
        ("/mapf/mapf-scen-random.zip", ok(&zip(&[("scen-random/a-random-1.scen", &scenario(1))]))),
        ("/mapf/mapf-scen-even.zip", ok(&zip(&[("scen-even/a-even-1.scen", &scenario(2))]))),
    ];
    let sandbox = Sandbox::with("maps: [{movingai: mapf/a, scenario: true}]");
    online(&sandbox, "run e.yaml", replies[..2].into()).exits(2).says("mapf-scen-even.zip failed");
    assert_eq!(sandbox.shell("ls -A cache/mapf").out, "a.map\nexp-maps.txt\n");

    online(&sandbox, "run e.yaml --out even --set 'maps.0.scenario=a-even-*'", replies.clone()).exits(0);
    assert_eq!(sandbox.table("even/cases.csv").iter().map(|case| &case["goal_x"]).collect::<Vec<_>>(), ["2"]);
    sandbox.exp("run e.yaml --out both").exits(0);
    assert_eq!(sandbox.table("both/cases.csv").len(), 2);
    online(&sandbox, "maps fetch mapf", replies).exits(0).says("1 map, 2 scenarios");
}
