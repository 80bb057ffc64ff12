from django.urls import path

from flowstudio.accounts.api import deliveries, invitations, security, sign_on, workspaces

urlpatterns = [
    path("me/password/", security.PasswordView.as_view()),
    path("me/security/", security.OwnSecurityView.as_view()),
    path("me/totp/setup/", security.TotpSetupView.as_view()),
    path("me/totp/activate/", security.TotpActivateView.as_view()),
    path("me/totp/deactivate/", security.TotpDeactivateView.as_view()),
    path("me/totp/recovery-codes/", security.RecoveryCodesView.as_view()),
    path("people/<str:name>/security/", security.SecurityView.as_view()),
    path("people/<str:name>/reset-link/", security.ResetLinkView.as_view()),
    path("people/<str:name>/totp/", security.TotpResetView.as_view()),
    path("people/<str:name>/sign-on/", sign_on.UnlinkView.as_view()),
    path("invitations/", invitations.InvitationsView.as_view()),
    path("invitations/<uuid:id>/", invitations.InvitationView.as_view()),
    path("invitations/<uuid:id>/renew/", invitations.RenewView.as_view()),
    path("deliveries/<uuid:id>/", deliveries.DeliveryView.as_view()),
    path("workspace/sign-on/", sign_on.SignOnView.as_view()),
    path("workspaces/", workspaces.WorkspacesView.as_view()),
    path("workspaces/<int:id>/invitation/", workspaces.FirstAdminView.as_view()),
]
