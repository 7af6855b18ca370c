import io.kestra.core.runners.VariableRenderer;
import io.kestra.core.runners.pebble.PebbleEngineFactory;
import io.kestra.core.serializers.JacksonMapper;
import io.kestra.core.serializers.YamlParser;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micronaut.context.ApplicationContext;
import java.io.File;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a JSON list of YAML texts, and writes each as Kestra's own parser and renderer leave it, or its error. */
public class Render {
  @SuppressWarnings("unchecked")
  public static void main(String[] args) throws Exception {
    // With no beans the engine lacks Kestra's functions and filters, and has its syntax and settings.
    var noBeans = (ApplicationContext) Proxy.newProxyInstance(
        Render.class.getClassLoader(), new Class<?>[] {ApplicationContext.class}, (proxy, method, given) -> List.of());
    var settings = new VariableRenderer.VariableConfiguration();
    var renderer = new VariableRenderer(new PebbleEngineFactory(noBeans, settings, new SimpleMeterRegistry()), settings);
    Map<String, Object> variables = Map.of("inputs", Map.of("language", "French"));
    var results = new ArrayList<Object>();
    for (String yaml : JacksonMapper.ofJson().readValue(new File(args[0]), String[].class)) {
      var result = new HashMap<String, Object>();
      try {
        Map<String, Object> parsed = YamlParser.parse(yaml, Map.class);
        result.put("once", renderer.render(parsed, variables, false));
        // Off by default, and a setting of the server.
        result.put("recursive", renderer.render(parsed, variables, true));
      } catch (Exception error) {
        if (result.isEmpty()) result.put("error", String.valueOf(error.getMessage()));
      }
      results.add(result);
    }
    JacksonMapper.ofJson().writeValue(new File(args[1]), results);
  }
}
