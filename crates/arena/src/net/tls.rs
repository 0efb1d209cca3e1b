//! Encryption for `wss://`, trusting the system's certificates or those in `SSL_CERT_FILE`.

use std::io;
use std::sync::Arc;

use rustls::crypto::CryptoProvider;
use rustls::pki_types::ServerName;
use rustls::{ClientConfig, RootCertStore};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

pub(super) async fn secure(stream: TcpStream, host: &str) -> io::Result<TlsStream<TcpStream>> {
    let provider = provider().ok_or_else(|| {
        io::Error::other("wss:// needs an x86-64 processor with AVX2 and ADX, or ARM64 with AES")
    })?;
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    if roots.is_empty() {
        return Err(io::Error::other("no certificates are trusted; name some in SSL_CERT_FILE"));
    }
    let config = ClientConfig::builder_with_provider(Arc::new(provider))
        .with_safe_default_protocol_versions()
        .map_err(io::Error::other)?
        .with_root_certificates(roots)
        .with_no_client_auth();
    let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
    TlsConnector::from(Arc::new(config)).connect(name, stream).await
}

/// The provider panics on a processor that lacks these instructions, so ask first.
fn provider() -> Option<CryptoProvider> {
    cfg_select! {
        target_arch = "x86_64" => {
            use std::arch::is_x86_feature_detected as has;
            let able = has!("aes") && has!("pclmulqdq") && has!("avx2") && has!("bmi2");
            (able && has!("adx")).then(rustls_graviola::default_provider)
        }
        target_arch = "aarch64" => {
            use std::arch::is_aarch64_feature_detected as has;
            (has!("aes") && has!("sha2")).then(rustls_graviola::default_provider)
        }
        _ => { None }
    }
}
