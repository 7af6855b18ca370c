from functools import cache

from main import calls_of
from upsonic.skills import LocalSkills, Skills
from upsonic.tools import ToolManager


@cache
def schemas(prefix):
    """They come from the functions' signatures, which no skill changes."""
    manager = ToolManager()
    manager.register_tools(Skills(loaders=[]).get_tools(prefix=prefix))
    return [{"name": tool.name, "parameters": tool.parameters_json_schema} for tool in manager.get_tool_definitions()]


def load(roots, options):
    loaders = [LocalSkills(root, options.get("validate", True), options.get("version_constraint")) for root in roots]
    skills = Skills(loaders=loaders, strict_deps=options.get("strict_deps", False))
    # Skills only logs these errors, although each costs a loader all its skills.
    for loader in loaders:
        dict.fromkeys(skill.name for skill in loader.load())
    return skills


def answer(tool, arguments):
    try:
        return tool(**arguments)
    except TypeError:
        return "The tool raised a TypeError."


def run(job):
    try:
        scopes = {"": load(job["roots"], job["options"])}
        if "taskRoots" in job:
            scopes["task_"] = load(job["taskRoots"], job["options"])
        merged = Skills.merge(*scopes.values()) if len(scopes) > 1 else scopes[""]
        catalog = merged.get_system_prompt_section()
    except Exception as error:
        return {"failure": repr(error), "skills": []}
    skills = [{"name": str(skill.name), "description": str(skill.description)} for skill in merged.get_all_skills()]
    tools = {tool.__name__: tool for prefix, scope in scopes.items() for tool in scope.get_tools(prefix=prefix)}
    calls = calls_of(job, skills[0]["name"]) if skills else []
    return {
        "skills": skills,
        "catalog": catalog,
        "tools": [schema for prefix in scopes for schema in schemas(prefix)],
        "calls": [{**call, "text": answer(tools[call["name"]], call["input"])} for call in calls],
    }
