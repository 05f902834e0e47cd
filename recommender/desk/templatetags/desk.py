from django import template

from shop.promotions.history import in_words

register = template.Library()
register.filter(in_words)
