from django.urls import path

from flowstudio.workspaces.api import groups, me, people, tokens

urlpatterns = [
    path("me/", me.MeView.as_view()),
    path("workspace/", me.WorkspaceView.as_view()),
    path("people/", people.PeopleView.as_view()),
    path("people/<str:name>/", people.PersonView.as_view()),
    path("directory/", people.DirectoryView.as_view()),
    path("groups/", groups.GroupsView.as_view()),
    path("groups/<int:id>/", groups.GroupView.as_view()),
    path("tokens/", tokens.TokensView.as_view()),
    path("tokens/<uuid:id>/", tokens.TokenView.as_view()),
]
