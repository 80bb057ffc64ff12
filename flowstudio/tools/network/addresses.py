"""The private-address rule: which addresses a flow may connect to."""

import os
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

Address = IPv4Address | IPv6Address

_INTERNET_V6 = ip_network("2000::/3")  # leaves out the mapped, compatible and NAT64 forms of IPv4
# Ranges that some releases of Python call global: protocol assignments, Teredo, 6to4 and Azure's host agent.
_NOT_PUBLIC = [ip_network(cidr) for cidr in ("192.0.0.0/24", "2001::/23", "2002::/16", "168.63.129.16/32")]


def is_public(address: Address) -> bool:
    if address.version == 6 and address not in _INTERNET_V6:
        return False
    return address.is_global and not address.is_multicast and not any(address in net for net in _NOT_PUBLIC)


def may_connect(host: str, address: Address, port: int) -> bool:
    """Whether `address`, which `host` resolved to, is public or is listed by either of the two."""
    if is_public(address):
        return True
    names = (_normal(host), str(address))
    entries = os.environ.get("FLOWSTUDIO_PRIVATE_HOSTS", "").split(",")
    listed = (_host_and_port(entry.strip()) for entry in entries if entry.strip())
    return any(name in names and only in ("", str(port)) for name, only in listed)


def _host_and_port(entry: str) -> tuple[str, str]:
    if "]:" in entry or entry.count(":") == 1:
        host, _, port = entry.rpartition(":")
        return _normal(host), port
    return _normal(entry), ""


def _normal(host: str) -> str:
    bare = host.strip("[]").removesuffix(".").lower()
    try:
        return str(ip_address(bare))
    except ValueError:
        return bare
