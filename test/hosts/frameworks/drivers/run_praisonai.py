import re
from pathlib import Path

from praisonaiagents import Agent, SkillsConfig


def run(job):
    selectors = job.get("selectors", [])
    agent = Agent(instructions="Go.", skills=SkillsConfig(paths=selectors, dirs=job["roots"]) if job["roots"] else selectors)
    skills = [skill.metadata for skill in agent.skill_manager.skills]
    prompt = agent._build_system_prompt()
    tools = {tool.__name__: tool for tool in agent.tools}
    result = {
        "skills": [{"name": skill.name, "description": skill.description} for skill in skills],
        "catalog": re.search(r"## Available Skills\n(?s:.*)</available_skills>\n\n.*", prompt)[0],
        "tools": [tool["function"] for tool in agent._format_tools_for_completion(agent.tools)],
        "calls": [{**call, "text": tools[call["name"]](**call["input"])} for call in job["calls"]],
    }
    if skills and "argumentText" in job:
        # Invoking a skill writes a use count into its file.
        file = Path(skills[0].location)
        saved = file.read_bytes()
        text = agent._resolve_skill_invocation(f"/{skills[0].name} {job['argumentText']}")
        file.write_bytes(saved)
        result["invocation"] = {"argumentText": job["argumentText"], "text": text}
    return result
