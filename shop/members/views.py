from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from shop.accounts.forms import ActionForm, email_field
from shop.accounts.models import User, account_of, household_of
from shop.core.errors import Refusal
from shop.core.views import refusal_as_message
from shop.members import invitations, membership
from shop.members.models import Invitation


class InviteForm(ActionForm):
    email = email_field(gettext_lazy("Their email address"), autocomplete="off")


@login_required
def household(request: HttpRequest) -> HttpResponse:
    user, now, form = account_of(request), timezone.now(), InviteForm(request.POST or None)
    if form.is_valid():
        with form.showing_errors() as data:
            invitations.invite(user, data["email"], now)
            messages.success(request, _("We have sent the invitation."))
            return redirect("household")
    context = {
        "form": form,
        "members": membership.members_of(user.household),
        "invitations": Invitation.objects.open_at(now).filter(household=user.household),
    }
    return render(request, "members/household.html", context)


@login_required
@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    invitations.revoke(get_object_or_404(Invitation, household=household_of(request), pk=pk))
    messages.success(request, _("The invitation is withdrawn."))
    return redirect("household")


@never_cache
def join(request: HttpRequest, key: str) -> HttpResponse:
    try:
        invitation = invitations.find_invitation(key, timezone.now())
    except Refusal as refusal:
        return render(request, "members/join.html", {"problem": refusal.message})
    if request.method == "POST" and isinstance(request.user, User):
        with refusal_as_message(request):
            invitations.accept(request.user, key, timezone.now())
            messages.success(request, _("You now shop together."))
            return redirect("household")
    return render(request, "members/join.html", {"invitation": invitation})


@login_required
def part(request: HttpRequest, pk: int) -> HttpResponse:
    """Leave, or remove another member."""
    user = account_of(request)
    member = get_object_or_404(user.household.members, pk=pk)
    if request.method != "POST":
        return render(request, "members/part.html", {"member": member})
    with refusal_as_message(request):
        membership.remove(member, by=user)
        messages.success(request, _("%s now has a household of their own.") % member.email)
    return redirect("household")
