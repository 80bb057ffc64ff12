from flowstudio.triggers.api import incoming, managing

urlpatterns = [*managing.urlpatterns, *incoming.urlpatterns]
