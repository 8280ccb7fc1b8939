package example.connect;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;

/** Stands for any source with keys: it writes a hundred customers, and knows nothing of layouts. */
public final class CustomerSource extends SourceConnector {
  private static final String VERSION = "1";
  private static final int CUSTOMERS = 100;

  @Override
  public String version() {
    return VERSION;
  }

  @Override
  public ConfigDef config() {
    return new ConfigDef();
  }

  @Override
  public Class<? extends Task> taskClass() {
    return Customers.class;
  }

  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    return List.of(Map.of());
  }

  @Override
  public void start(Map<String, String> config) {}

  @Override
  public void stop() {}

  /** The connector's only task. */
  public static final class Customers extends SourceTask {
    private int sent;

    @Override
    public String version() {
      return VERSION;
    }

    @Override
    public List<SourceRecord> poll() throws InterruptedException {
      if (sent == CUSTOMERS) {
        Thread.sleep(100);
        return List.of();
      }
      String key = "customer-" + sent++;
      return List.of(
          new SourceRecord(
              Map.of("customer", key),
              Map.of("version", 1),
              "customers",
              Schema.STRING_SCHEMA,
              key,
              Schema.STRING_SCHEMA,
              "new"));
    }

    @Override
    public void start(Map<String, String> config) {}

    @Override
    public void stop() {}
  }
}
