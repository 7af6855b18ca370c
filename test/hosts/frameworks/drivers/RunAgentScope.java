import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.agentscope.core.message.TextBlock;
import io.agentscope.core.skill.AgentSkill;
import io.agentscope.core.skill.SkillBox;
import io.agentscope.core.skill.repository.FileSystemSkillRepository;
import io.agentscope.core.skill.util.MarkdownSkillParser;
import io.agentscope.core.tool.ToolCallParam;
import io.agentscope.core.tool.Toolkit;
import java.io.File;
import java.nio.file.Path;
import java.util.*;

public class RunAgentScope {
  public static void main(String[] args) throws Exception {
    var json = new ObjectMapper();
    var results = new ArrayList<Object>();
    for (JsonNode job : json.readTree(new File(args[0]))) results.add(run(job));
    json.writeValue(new File(args[1]), results);
    System.exit(0);
  }

  static Object run(JsonNode job) {
    var skills = new ArrayList<AgentSkill>();
    for (JsonNode root : job.get("roots")) {
      skills.addAll(new FileSystemSkillRepository(Path.of(root.asText())).getAllSkills());
    }
    if (skills.isEmpty()) return Map.of("skills", List.of());
    var toolkit = new Toolkit();
    var box = new SkillBox(toolkit);
    skills.forEach(box::registerSkill);
    box.registerSkillLoadTool();
    var tool = toolkit.getTool("load_skill_through_path");
    var first = skills.get(0);
    var calls = new ArrayList<Object>();
    for (JsonNode call : job.get("calls")) {
      var input = new LinkedHashMap<String, Object>();
      for (var field : call.get("input").properties()) {
        var value = field.getValue().asText();
        input.put(field.getKey(), value.equals("$SKILL") ? first.getSkillId() : value);
      }
      var output = tool.callAsync(ToolCallParam.builder().input(input).build()).block().getOutput();
      calls.add(Map.of("name", tool.getName(), "input", input, "text", ((TextBlock) output.get(0)).getText()));
    }
    return Map.of(
        "skills", skills.stream().map(s -> Map.of("name", s.getName(), "description", s.getDescription())).toList(),
        "catalog", box.getSkillPrompt(),
        "tools", List.of(Map.of("name", tool.getName(), "parameters", tool.getParameters())),
        "calls", calls,
        "rewritten", MarkdownSkillParser.generate(first.getMetadata(), first.getSkillContent()));
  }
}
