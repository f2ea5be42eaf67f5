"""The certificate that a browser needs before it offers WebXR to a page on the network."""

import ipaddress
import ssl
from datetime import UTC, datetime, timedelta
from pathlib import Path

import platformdirs
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from locotune.core.files import replacing

_DAY = timedelta(days=1)
_LIFE = 820 * _DAY  # Apple's browsers refuse more than 825


def path_for(address: str) -> Path:
    """Each address has its own, as a headset remembers which one was accepted there."""
    folder = platformdirs.user_data_path("locotune", appauthor=False) / "certificates"
    return folder / f"{address.replace(':', '-')}.pem"


def context_for(address: str) -> ssl.SSLContext:
    """Serve with the kept certificate, or with a new one if that is missing, damaged or old."""
    path, context = path_for(address), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        kept = x509.load_pem_x509_certificate(path.read_bytes())
        if kept.not_valid_after_utc > datetime.now(UTC) + _DAY:
            context.load_cert_chain(path, password="")
            return context
    except (FileNotFoundError, ValueError, ssl.SSLError):
        pass
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path, overwrite=True) as temporary:
        temporary.chmod(0o600)
        temporary.write_bytes(_generate(address))
        context.load_cert_chain(temporary)
    return context


def _generate(address: str) -> bytes:
    """A key and its self-signed certificate, which can vouch for nothing but this address."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, f"locotune at {address}")])
    names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(address))])
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - _DAY)  # a headset's clock may be behind
        .not_valid_after(now + _LIFE)
        .add_extension(names, critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + certificate.public_bytes(pem)
