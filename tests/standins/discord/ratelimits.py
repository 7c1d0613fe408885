"""Rate limits, as fixed windows of (calls, seconds) stretched by a time scale."""

import time

from .errors import Refused

GLOBAL = (50, 1)
PER_ROUTE = (5, 5)
PER_WEBHOOK = (5, 2)
WEBHOOK_POSTS_PER_CHANNEL = (30, 60)
RENAMES = (2, 600)


def too_many(why, retry_after, scope="user", headers=None):
    headers = (headers or {}) | {
        "Retry-After": str(int(retry_after) + 1),
        "X-RateLimit-Scope": scope,
    }
    if scope == "global":
        headers["X-RateLimit-Global"] = "true"
    body = {"message": why, "retry_after": retry_after, "global": scope == "global"}
    return Refused(429, 0, why, headers=headers, body=body)


class RateLimits:
    def __init__(self, time_scale):
        self.time_scale = time_scale
        self._windows = {}

    def spend(self, bucket, key, limit, scope="user"):
        """Count one call and return its bucket's headers, or refuse it."""
        calls, seconds = limit
        now = time.monotonic()
        used, ends = self._windows.get((bucket, key), (0, now))
        if now >= ends:
            used, ends = 0, now + seconds * self.time_scale
        self._windows[bucket, key] = (used + 1, ends)
        wait = round(ends - now + 0.001, 3)
        headers = {
            "X-RateLimit-Bucket": bucket,
            "X-RateLimit-Limit": str(calls),
            "X-RateLimit-Remaining": str(max(calls - used - 1, 0)),
            "X-RateLimit-Reset": f"{time.time() + wait:.3f}",
            "X-RateLimit-Reset-After": str(wait),
        }
        if used >= calls:
            why = f"You are being rate limited: {bucket} allows {calls} in {seconds} s"
            raise too_many(why, wait, scope, headers if scope == "user" else None)
        return headers
