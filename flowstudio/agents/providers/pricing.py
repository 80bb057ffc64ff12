"""What tokens cost, by the agent's own prices or the published lists."""

from decimal import Decimal

import genai_prices
from genai_prices.types import PriceCalculation
from msgspec.structs import replace

from flowstudio.agents.providers.requests import Usage
from flowstudio.language.agents import Prices

_CENTS_IN_A_DOLLAR = 100
_LONG_REQUEST = Usage(input_tokens=200_000, output_tokens=32_000)


def priced(usage: Usage, model: str, base_url: str, own: Prices | None, service_tier: str | None) -> Usage:
    cost, most = (_cost(tokens, model, base_url, own, service_tier) for tokens in (usage, _LONG_REQUEST))
    if cost is None or most is None:
        return replace(usage, price_known=False)
    return replace(usage, cost=cost, most_cost=most)


def is_listed(model: str, base_url: str) -> bool:
    return _listed(_LONG_REQUEST, model, base_url, None) is not None


def _cost(
    usage: Usage, model: str, base_url: str, own: Prices | None, service_tier: str | None
) -> Decimal | None:
    if own:
        total = usage.input_tokens * own.input_per_million + usage.output_tokens * own.output_per_million
        return _tidy(Decimal(total) / 1_000_000)
    listed = _listed(usage, model, base_url, service_tier)
    return None if listed is None else _tidy(listed.total_price * _CENTS_IN_A_DOLLAR)


def _listed(usage: Usage, model: str, base_url: str, service_tier: str | None) -> PriceCalculation | None:
    tokens = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        cache_read_tokens=usage.cache_read_tokens,
        cache_write_tokens=usage.cache_write_tokens,
    )
    context = {"service_tier": service_tier} if service_tier else None
    try:
        return genai_prices.calc_price(tokens, model, provider_api_url=base_url, price_context=context)
    except LookupError:
        pass
    # At an unlisted address, a closed model is still its maker's, behind a gateway. An open one is free.
    for maker in () if "-oss" in model else ("anthropic", "openai"):
        try:
            return genai_prices.calc_price(tokens, model, provider_id=maker, price_context=context)
        except LookupError:
            continue
    return None


def _tidy(amount: Decimal) -> Decimal:
    """Without trailing zeros or an exponent."""
    return Decimal(format(amount.normalize(), "f"))
