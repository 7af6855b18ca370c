import json

from main import calls_of
from strands import Agent
from strands.models import Model
from strands.tools.executors import SequentialToolExecutor
from strands.vended_plugins.skills import AgentSkills


class ScriptedModel(Model):
    """Makes the given calls in its first turn, and keeps what it was shown."""

    calls = ()

    def update_config(self, **config):
        pass

    def get_config(self):
        return {}

    def structured_output(self, *args, **kwargs):
        raise NotImplementedError

    async def stream(self, messages, tool_specs=None, system_prompt=None, **kwargs):
        self.catalog, self.tools = system_prompt, tool_specs
        calls = self.calls if len(messages) == 1 else []
        yield {"messageStart": {"role": "assistant"}}
        for index, call in enumerate(calls):
            yield {"contentBlockStart": {"start": {"toolUse": {"name": call["name"], "toolUseId": f"call{index}"}}}}
            yield {"contentBlockDelta": {"delta": {"toolUse": {"input": json.dumps(call["input"])}}}}
            yield {"contentBlockStop": {}}
        yield {"messageStop": {"stopReason": "tool_use" if calls else "end_turn"}}


def run(job):
    model, plugin = ScriptedModel(), AgentSkills(job["roots"], **job["options"])
    agent = Agent(model=model, plugins=[plugin], callback_handler=None, tool_executor=SequentialToolExecutor())
    skills = plugin.get_available_skills(agent)
    model.calls = calls_of(job, skills[0].name) if skills else []
    agent("Go.")
    answers = agent.messages[2]["content"] if model.calls else []
    return {
        "skills": [{"name": skill.name, "description": skill.description} for skill in skills],
        "catalog": model.catalog,
        "tools": [{"name": tool["name"], "parameters": tool["inputSchema"]["json"]} for tool in model.tools],
        "calls": [{**call, "text": answer["toolResult"]["content"][0]["text"]} for call, answer in zip(model.calls, answers)],
        "activated": plugin.get_activated_skills(agent),
    }
