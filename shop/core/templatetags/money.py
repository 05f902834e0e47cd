from django import template

from shop.core.current import format_money

register = template.Library()
register.filter("money", format_money)
