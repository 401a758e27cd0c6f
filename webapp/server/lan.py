"""HTTPS on the local network: this computer's address there, and a certificate for it.

A phone gives a page its microphone only over HTTPS. The certificate signs itself and can vouch for
nothing else, so each browser warns once, and nobody installs anything.
"""

import socket
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address
from pathlib import Path

import psutil
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

FOLDER = "certificates"
LIFETIME = timedelta(days=820)  # Apple's devices refuse a certificate for over 825 days.
RENEW_WITHIN = timedelta(days=180)  # It is checked only at a start, and a term can pass.
SLOW_CLOCK = timedelta(days=2)  # It is valid from this long ago, for a phone whose clock is behind.
# How the interfaces of containers, virtual machines and VPNs are named. No phone is on those.
VIRTUAL = (
    *("br-", "bridge", "docker", "podman", "tailscale", "tap", "tun", "utun", "vbox", "veth"),
    *("virbr", "virtualbox", "vmnet", "vmware", "wg", "zt"),
)


def lan_addresses() -> list[IPv4Address]:
    """This computer's addresses on private networks, the likeliest to be the classroom's first."""
    are_up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        (name.lower().startswith(VIRTUAL), IPv4Address(each.address))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in are_up and each.family == socket.AF_INET
    ]
    return [
        address
        for _is_virtual, address in sorted(found, key=lambda each: each[0])
        if address.is_private and not (address.is_loopback or address.is_link_local)
    ]


def certificate_for(address: IPv4Address, data_folder: Path) -> Path:
    """A private PEM file with a key and its certificate, made unless a good one is kept there.

    Each address has its own, so a laptop that goes between two schools is known at both.
    """
    path, now = data_folder / FOLDER / f"{address}.pem", datetime.now(UTC)
    with suppress(FileNotFoundError, ValueError):
        kept = x509.load_pem_x509_certificate(path.read_bytes())
        if kept.not_valid_before_utc < now < kept.not_valid_after_utc - RENEW_WITHIN:
            return path
    path.parent.mkdir(mode=0o700, exist_ok=True)
    path.touch(mode=0o600)
    path.write_bytes(_self_signed(address, now - SLOW_CLOCK))
    return path


def _self_signed(address: IPv4Address, start: datetime) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, f"Tonetrace at {address}")])
    hosts = [*map(x509.IPAddress, (address, IPv4Address("127.0.0.1"))), x509.DNSName("localhost")]
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return private + certificate.public_bytes(pem)
