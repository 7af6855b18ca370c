import com.alibaba.nacos.api.ai.AiFactory;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.agentscope.core.skill.AgentSkill;
import io.agentscope.core.skill.repository.*;
import io.agentscope.core.skill.util.SkillUtil;
import java.io.File;
import java.nio.file.Path;
import java.util.*;
import javax.sql.DataSource;

/** Runs the jobs of a JSON file on AgentScope's own repositories, and writes what each then holds to another. */
public class Repositories {
  public static void main(String[] args) throws Exception {
    var json = new ObjectMapper();
    var results = new ArrayList<Object>();
    for (Map<String, String> job : (List<Map<String, String>>) json.readValue(new File(args[0]), List.class)) {
      var held = new TreeMap<String, Object>();
      for (AgentSkill skill : run(job)) {
        held.put(skill.getName(), Map.of("id", skill.getSkillId(), "metadata", skill.getMetadata(),
            "content", skill.getSkillContent(), "resources", skill.getResources()));
      }
      results.add(held);
    }
    json.writeValue(new File(args[1]), results);
    // The Nacos client leaves threads behind.
    System.exit(0);
  }

  static List<AgentSkill> run(Map<String, String> job) throws Exception {
    if (job.get("kind").equals("nacos")) {
      var properties = new Properties();
      properties.putAll(job);
      return List.of(SkillUtil.createFromZip(AiFactory.createAiService(properties).downloadSkillZip(job.get("name"))));
    }
    AgentSkillRepository repository = open(job);
    if (job.containsKey("save")) repository.save(new FileSystemSkillRepository(Path.of(job.get("save"))).getAllSkills(), false);
    return repository.getAllSkills();
  }

  static AgentSkillRepository open(Map<String, String> job) throws Exception {
    String at = job.get("at");
    return switch (job.get("kind")) {
      case "folder" -> new FileSystemSkillRepository(Path.of(at));
      case "classpath" -> new ClasspathSkillRepository(at);
      case "git" -> new GitSkillRepository(at, job.get("ref"));
      case "postgres" -> sql("postgresql.PostgresSkillRepository", "org.postgresql.ds.PGSimpleDataSource", at);
      case "mysql" -> sql("mysql.MysqlSkillRepository", "com.mysql.cj.jdbc.MysqlDataSource", at);
      default -> throw new IllegalArgumentException(job.get("kind"));
    };
  }

  /** By name, because these two are not always on the class path. */
  static AgentSkillRepository sql(String repository, String driver, String url) throws Exception {
    Object source = Class.forName(driver).getConstructor().newInstance();
    source.getClass().getMethod("setUrl", String.class).invoke(source, url);
    return (AgentSkillRepository) Class.forName("io.agentscope.core.skill.repository." + repository)
        .getConstructor(DataSource.class, boolean.class, boolean.class).newInstance(source, true, true);
  }
}
