import pytest

from qc.answers.values import find_value
from tests.answers.inquiries import first_line, inquiry, is_silent

RAILS = """Rails.application.routes.draw do
  namespace :api do
    resources :boats, only: [:index, :show] do
      member do
        post :launch
      end
      collection do
        get :search
      end
      resources :oars
    end
  end
  get "up" => "health#show"
end
"""
CHI = """package web
func routes(r chi.Router) {
\tr.Route("/boats", func(r chi.Router) {
\t\tr.Get("/", list)
\t\tr.Post("/", create)
\t\tr.Get("/{id}/oars", oars)
\t})
\tv1 := r.Group("/v1")
\tv1.GET("/docks/:id", dock)
\tmux.HandleFunc("DELETE /piers/{id}", removePier)
}
"""
SPRING = """@RestController
@RequestMapping("/boats")
public class Boats {
    @GetMapping
    List<Boat> all() {}
    @PutMapping(value = "/{id}")
    void put() {}
}
"""
EXPRESS = {
    "app.js": "app.use('/api/boats', boatsRouter);\napp.use('/api/docks', docksRouter);\n",
    "routes/boats.js": "router.get('/', listBoats);\nrouter.get('/:id/log', boatLog);\n",
    "routes/docks.js": "router.get('/', listDocks);\nrouter.get('/:id/log', dockLog);\n",
    "web/api.js": "await axios.get('/api/boats', options);\n",
}
DJANGO = {
    "site/urls.py": 'urlpatterns = [\n    path("boats/", include("boats.urls")),\n]\n',
    "boats/urls.py": 'urlpatterns = [\n    path("<int:pk>/edit/", views.edit),\n]\n',
}
PHOENIX = 'defmodule R do\n  scope "/api", Web do\n    get "/boats/:id", Boats, :show\n  end\nend\n'
FASTAPI = (
    'router = APIRouter(prefix="/boats")\n\n@router.post(\n    "/{id}/sail",\n)\ndef sail(): ...\n'
)
AXUM = """fn app() -> Router {
    Router::new()
        .nest("/boats", boats())
        .route("/health", get(health))
}
fn boats() -> Router {
    Router::new().route("/{id}", get(show).delete(sink))
}
"""
NEXT = "export async function GET() {}\nexport async function POST() {}\n"
STYLES = [
    ({"config/routes.rb": RAILS}, "GET /api/boats/7", "resources :boats"),
    ({"config/routes.rb": RAILS}, "POST /api/boats/:id/launch", "post :launch"),
    ({"config/routes.rb": RAILS}, "/api/boats/search", "get :search"),
    ({"config/routes.rb": RAILS}, "/api/boats/1/oars/new", "resources :oars"),
    ({"config/routes.rb": RAILS}, "/up", 'get "up"'),
    ({"web.go": CHI}, "POST /boats", "create"),
    ({"web.go": CHI}, "/boats/:id/oars", "oars)"),
    ({"web.go": CHI}, "http://localhost:80/v1/docks/3?full=1", "dock)"),
    ({"web.go": CHI}, "DELETE /piers/<id>", "removePier"),
    ({"Boats.java": SPRING}, "GET /boats", "@GetMapping"),
    ({"Boats.java": SPRING}, "PUT /boats/4", "@PutMapping"),
    (EXPRESS, "/api/boats", "listBoats"),
    (EXPRESS, "/api/docks/{id}/log", "dockLog"),
    (DJANGO, "/boats/3/edit/", "views.edit"),
    ({"router.ex": PHOENIX}, "/api/boats/1", ":show"),
    ({"boats.py": FASTAPI}, "POST /boats/1/sail", "@router.post"),
    ({"main.rs": AXUM}, "DELETE /boats/:id", "sink"),
    ({"main.rs": AXUM}, "health endpoint", "get(health)"),
    ({"app/(v2)/api/boats/[id]/route.ts": NEXT}, "POST /api/boats/9", "function POST"),
    ({"src/routes/boats/+server.ts": NEXT}, "GET /boats", "function GET"),
]


def route(root, topic, **options):
    return find_value(inquiry(root, "route", topic, **options))


@pytest.mark.parametrize(("files", "topic", "text"), STYLES)
def test_the_first_hit_registers_the_route(make_tree, files, topic, text):
    assert text in first_line(route(make_tree(files), topic))


def test_real_commands_find_the_route_and_its_mount(make_tree):
    finding = route(make_tree(EXPRESS), "/api/docks/1/log", engine="unix")
    assert [(it.path, it.note) for it in finding.hits] == [
        ("routes/docks.js", None),
        ("app.js", "mounts it"),
    ]


def test_another_method_or_prefix_is_not_the_route(make_tree):
    root = make_tree(EXPRESS | {"config/routes.rb": RAILS})
    for topic in ("PATCH /api/docks/1/log", "/api/oars/1/log", "DELETE /api/boats/1"):
        assert is_silent(route(root, topic)), topic


def test_a_route_is_absent_only_if_a_word_of_it_is_in_no_code(make_tree):
    root = make_tree(EXPRESS | {"jobs.js": "const piers = [];\n"})
    assert route(root, "/api/invoices").absent
    assert route(root, "/api/piers") is None
