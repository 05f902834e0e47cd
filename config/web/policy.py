"""The content security policy, which is looser for the admin alone."""

from csp.constants import UNSAFE_EVAL, UNSAFE_INLINE
from csp.middleware import CSPMiddleware, PolicyParts
from django.http import HttpRequest, HttpResponseBase

ADMIN_ROOT = "/admin/"
# Unfold's Alpine evaluates expressions and writes style attributes. Inline scripts stay barred.
ADMIN_NEEDS = {"script-src": [UNSAFE_EVAL], "style-src": [UNSAFE_INLINE]}


class PolicyMiddleware(CSPMiddleware):
    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        if request.path.startswith(ADMIN_ROOT) and not report_only:
            return PolicyParts(update=ADMIN_NEEDS)
        return super().get_policy_parts(request, response, report_only)
