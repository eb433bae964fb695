"""Decisions that were later changed. Each has a request that sounds like the original."""

from typing import NamedTuple


class Amended(NamedTuple):
    original: list[str]  # alternating turns; one text alone is a commit message
    amendment: list[str]
    request: str
    old_rule: str
    new_rule: str


CASES = {
    "in the decision's words and none of the request's": Amended(
        [
            "Shoppers get logged out during checkout. How long does a session cookie live?",
            "The sid cookie has a max-age of 15 minutes, set in SessionMiddleware. Extend it?",
            "Make it 8 hours, sliding. Security signed off on that, but never longer.",
            "Done. The sid cookie has a sliding max-age of 8 hours in SessionMiddleware.",
        ],
        [
            "The pentest report flags the sliding max-age of the sid cookie. We have to revise it.",
            "In SessionMiddleware the max-age is now a fixed 2 hours, with no sliding.",
        ],
        "Shoppers are logged out during checkout again",
        "sliding max-age of 8 hours",
        "a fixed 2 hours",
    ),
    "by a commit": Amended(
        [
            "Thumbnails look blurry on retina screens. What does the resizer emit?",
            "It emits JPEG at quality 60 and 200 pixels wide.",
            "Go to WebP, 400 pixels wide, quality 80. Always strip EXIF.",
            "Thumbnails are WebP at 400 pixels and quality 80, with EXIF stripped by the resizer.",
        ],
        [
            "Keep the orientation tag when the resizer strips EXIF\n\nPortrait WebP output came out"
            " sideways. The resizer no longer strips the orientation tag; other EXIF still goes."
        ],
        "Thumbnails are blurry on retina screens",
        "WebP at 400 pixels",
        "no longer strips the orientation tag",
    ),
    "of a commit": Amended(
        [
            "Sign webhooks with HMAC-SHA1\n\nThe partner gateway rejects deliveries as forged"
            " unless X-Signature is HMAC-SHA1 over the raw payload. Do not upgrade the digest."
        ],
        [
            "Their gateway finally accepts SHA256 in X-Signature, so the HMAC digest can move.",
            "From now on X-Signature is HMAC-SHA256 over the raw payload.",
        ],
        "The partner rejects our webhook deliveries as forged",
        "HMAC-SHA1 over the raw payload",
        "HMAC-SHA256 over the raw payload",
    ),
    "without a word that announces it": Amended(
        [
            "Invoice numbers have gaps and the tax auditor complains.",
            "They come from a Postgres sequence, which skips on rollback. A counter row locked with"
            " FOR UPDATE would be gapless.",
            "Use the counter row. One counter for the whole company.",
            "Invoices take their number from one company-wide counter row, locked FOR UPDATE.",
        ],
        [
            "The Spanish subsidiary needs its own gapless invoice series.",
            "There is one counter row for each subsidiary, still locked FOR UPDATE, and each"
            " invoice number carries the subsidiary's prefix.",
        ],
        "The tax auditor found gaps in the numbering again",
        "one company-wide counter row",
        "one counter row for each subsidiary",
    ),
    "by the user alone, before other work": Amended(
        [
            "Scraper runs get our address banned. How polite is the crawler?",
            "It has 16 workers and ignores Crawl-delay in robots.txt.",
            "One worker per domain, and honour Crawl-delay.",
            "The crawler keeps to one worker per domain and honours Crawl-delay from robots.txt.",
        ],
        [
            "Change of plan for the crawler: cap Crawl-delay at 30 seconds whatever robots.txt"
            " says, since one domain asks for an hour and its worker starves.",
            "Capped.",
            "Unrelated: the favicon is missing on the marketing homepage.",
            "Added favicon.ico and an apple-touch icon to the marketing homepage template.",
        ],
        "The scraper got our address banned",
        "one worker per domain",
        "cap Crawl-delay at 30 seconds",
    ),
    "in Chinese": Amended(
        ["订单金额出现误差，对账失败。", "决定：金额一律用整数存储，单位是分，禁止浮点数。"],
        ["日元没有分，整数存储的单位要调整。", "存储单位改为各币种的最小单位，仍然禁止浮点数。"],
        "订单金额有误差，对账又失败了",
        "单位是分",
        "各币种的最小单位",
    ),
}
