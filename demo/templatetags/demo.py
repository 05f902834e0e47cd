from typing import Any

from django import template
from django.template import RequestContext

from demo.models import Sample

register = template.Library()


@register.inclusion_tag("demo/samples.html", takes_context=True)
def sample_households(context: RequestContext) -> dict[str, Any]:
    return {"samples": Sample.objects.all(), "user": context.request.user}
