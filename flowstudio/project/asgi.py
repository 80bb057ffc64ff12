from flowstudio.project.http import http_application

application = http_application()
