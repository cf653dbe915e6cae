"""What Jira and Linear call their columns and built-in values. Jira translates them with its interface."""

from todori_core.board.task import Status

# For each field: its names, of which the first that a file has is read. Others go to a task's details.
# In English, then in Jira's German, Spanish, French and Portuguese.
COLUMNS = {
    "title": ("title", "summary", "task name", "task", "zusammenfassung", "resumen", "résumé", "resumo"),
    "key": ("issue key", "work item key", "vorgangsschlüssel", "clave de incidencia", "clé de ticket",
            "chave da item", "key", "id"),
    "number": ("issue id", "work item id", "vorgangs-id", "id de la incidencia", "id de ticket",
               "id da item"),
    "type": ("issue type", "work type", "vorgangstyp", "tipo de incidencia", "type de ticket", "tipo de item",
             "type"),
    "description": ("description", "beschreibung", "descripción", "descrição"),
    "criteria": ("acceptance criteria", "custom field (acceptance criteria)"),
    "status": ("status", "state", "estado", "état"),
    "category": ("status category", "statuskategorie", "categoría de estado", "catégorie d'état",
                 "categoria do status"),
    "resolution": ("resolution", "lösung", "resolución", "résolution", "resolução"),
    "priority": ("priority", "priorität", "prioridad", "priorité", "prioridade"),
    "labels": ("labels", "tags", "stichwörter", "etiquetas", "étiquettes", "categorias"),
    "assignee": ("assignee", "zugewiesene person", "bearbeiter", "persona asignada", "personne assignée",
                 "responsável"),
    "parent": ("parent key", "parent issue", "parent", "parent id", "übergeordnet", "clave principal",
               "principal", "chave pai", "pai"),
    "epic": ("custom field (epic link)", "epic link"),
    "blocked by": ("blocked by", "depends on", "dependencies", "inward issue link (blocks)",
                   "lien du ticket entrant (blocks)"),
    "blocks": ("blocks", "outward issue link (blocks)", "lien de ticket sortant (blocks)"),
    "comment": ("comment", "comments", "kommentar", "comentario", "commentaire", "comentar"),
    "created": ("created", "erstellt", "creada", "création", "criado"),
    "updated": ("updated", "aktualisiert", "actualizada", "mise à jour", "atualizado(a)"),
    "started": ("started",),
    "completed": ("resolved", "completed", "done", "erledigt", "resuelta", "résolu", "resolvido"),
    "cancelled": ("canceled", "cancelled"),
    "archived": ("archived",),
}  # fmt: skip
TEAM_COLUMN = "team"  # only Linear has it beside "id"
GENERAL_KEYS = ("key", "id")  # the other names of the key are Jira's

_STATUS_NAMES: dict[Status, tuple[str, ...]] = {
    "pending": ("backlog", "triage", "reopened", "selected for development", "zu erledigen", "por hacer",
                "tareas por hacer", "à faire", "a faire", "tarefas pendentes", "itens pendentes"),
    "in-progress": ("in review", "in arbeit", "en curso", "en cours", "em andamento"),
    "done": ("resolved", "erledigt", "fertig", "finalizada", "listo", "terminé", "terminé(e)", "concluído",
             "itens concluídos"),
    "cancelled": ("duplicate", "won't do", "won't fix", "cannot reproduce", "declined"),
}  # fmt: skip
STATUSES = {name: status for status, names in _STATUS_NAMES.items() for name in names}
SUBTASK_TYPES = ("subtask", "sub-task", "unteraufgabe", "subtarea", "sous-tâche", "subtarefa")
PLAIN_TYPES = (*SUBTASK_TYPES, "task", "aufgabe", "tarea", "tâche", "tarefa")  # these make no tag


def is_header(names: list[str]) -> bool:
    return any(name in COLUMNS["title"] for name in names)


def known_columns(names: list[str]) -> dict[str, str]:
    """The name that the file has for each field."""
    columns = {}
    for field, spellings in COLUMNS.items():
        if name := next((spelling for spelling in spellings if spelling in names), None):
            columns[field] = name
    return columns
