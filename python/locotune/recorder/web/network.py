"""Where to listen. Addresses come from this computer's interfaces, and no other host is asked."""

import errno
import ipaddress
import re
import socket

from locotune.core.errors import CaptureError

USUAL_PORTS = range(8443, 8453)  # a steady port keeps the headset's acceptance of the certificate
LOOPBACK = "127.0.0.1"

_VIRTUAL = re.compile(
    r"docker|br-|bridge|veth|virbr|vbox|vmnet|vmware|virtual|lxc|lxd|cni|podman|"
    r"u?tun|tap|wg|wireguard|tailscale|zt|zerotier|ppp|ipsec|.*vpn",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"wl|wi-?fi|en0$", re.IGNORECASE)


def own_addresses() -> list[str]:
    """This computer's IPv4 addresses on a network, with the likeliest to reach a headset first."""
    import psutil

    states, ranks = psutil.net_if_stats(), {}
    for name, entries in psutil.net_if_addrs().items():
        for entry in entries:
            if entry.family == socket.AF_INET and name in states and states[name].isup:
                address = ipaddress.IPv4Address(entry.address)
                if not (address.is_loopback or address.is_link_local):
                    ranks[entry.address] = (
                        bool(_VIRTUAL.match(name)),
                        not address.is_private,
                        not _WIRELESS.match(name),
                    )
    return sorted(ranks, key=ranks.__getitem__)


def choose(host: str | None) -> tuple[str, list[str]]:
    """The address to listen on, and those at which it is then reached, the best first."""
    if host is not None:
        try:
            given = ipaddress.ip_address(LOOPBACK if host == "localhost" else str(host))
        except ValueError:
            raise ValueError(
                f"host is {host!r}, but it must be one of this computer's addresses: {_listing()}."
            ) from None
        if not given.is_unspecified:
            return str(given), [str(given)]
    if not (found := own_addresses()):
        raise CaptureError(
            "this computer is on no network. Join the headset's Wi-Fi, or connect the headset "
            "by its cable and use --usb (usb=True)."
        )
    return (found[0], found[:1]) if host is None else ("0.0.0.0", [*found, LOOPBACK])


def _listing() -> str:
    return ", ".join([*own_addresses(), LOOPBACK])


def listen(address: str, port: int | None) -> socket.socket:
    """Listen on that port, on any if it is 0, or on the first free one of the usual ports."""
    if port is not None and (type(port) is not int or not 0 <= port <= 65535):
        raise ValueError(f"port is {port!r}, but it must be a whole number from 0 to 65535.")
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    for number in USUAL_PORTS if port is None else [port]:
        try:
            return socket.create_server((address, number), family=family)
        except OSError as error:
            failure = error
    if failure.errno == errno.EADDRNOTAVAIL:
        raise CaptureError(f"{address} is not an address of this computer. It has {_listing()}.")
    problem = "is in use" if failure.errno == errno.EADDRINUSE else "may not be used"
    raise CaptureError(
        f"port {number} of {address} {problem}. Choose another with --port (port=), or 0 for any."
    ) from failure
