import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.exception.ToolExecutionException;
import dev.langchain4j.internal.JsonSchemaElementUtils;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.service.tool.ToolProviderRequest;
import dev.langchain4j.skills.*;
import java.io.File;
import java.util.*;

/** Builds the tools from a job's `definitions` in the way that Kestra's Skill tool does from a flow's. */
public class RunKestraTools {
  public static void main(String[] args) throws Exception {
    var json = new ObjectMapper();
    var results = new ArrayList<Object>();
    for (JsonNode job : json.readTree(new File(args[0]))) {
      try {
        results.add(run(job));
      } catch (IllegalArgumentException error) {
        results.add(Map.of("failure", error.toString(), "skills", List.of()));
      }
    }
    json.writeValue(new File(args[1]), results);
  }

  static Skill define(JsonNode definition) {
    var resources = new ArrayList<SkillResource>();
    for (JsonNode resource : definition.get("resources")) {
      var builder = DefaultSkillResource.builder().relativePath(resource.get("relativePath").asText());
      resources.add(builder.content(resource.get("content").asText()).build());
    }
    return DefaultSkill.builder()
        .name(definition.path("name").asText())
        .description(definition.path("description").asText())
        .content(definition.path("content").asText())
        .resources(resources)
        .build();
  }

  static Object run(JsonNode job) {
    var skills = new ArrayList<Skill>();
    for (JsonNode definition : job.get("definitions")) skills.add(define(definition));
    var context = InvocationContext.builder().build();
    var request = ToolProviderRequest.builder().invocationContext(context).userMessage(UserMessage.from("Go.")).build();
    var provided = Skills.from(skills).toolProvider().provideTools(request);
    var calls = new ArrayList<Object>();
    for (JsonNode call : job.get("calls")) {
      var name = call.get("name").asText();
      var executor = provided.toolExecutorByName(name);
      if (executor == null) continue;
      String text;
      try {
        var toolRequest = ToolExecutionRequest.builder().name(name).arguments(call.get("input").toString()).build();
        text = executor.executeWithContext(toolRequest, context).resultText();
      } catch (ToolExecutionException error) {
        text = error.getMessage();
      }
      calls.add(Map.of("name", name, "input", call.get("input"), "text", text));
    }
    // They come in hash order.
    var tools = provided.tools().keySet().stream().sorted(Comparator.comparing(tool -> tool.name()));
    return Map.of(
        "skills", skills.stream().map(s -> Map.of("name", s.name(), "description", s.description())).toList(),
        "tools", tools.map(t -> Map.of("name", t.name(), "parameters", JsonSchemaElementUtils.toMap(t.parameters()))).toList(),
        "calls", calls);
  }
}
