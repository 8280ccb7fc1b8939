package io.stayput.acceptance;

import static io.stayput.acceptance.CommandRun.stayput;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stayput.app.broker.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The broker itself holds {@code measure} to its own prefix, with the ACLs that the docs list. */
@Tag("slow")
class SecuredMeasureIT {
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";
  private static final Map<String, String> SECURED =
      Map.of(
          "listener.security.protocol.map",
          "CLIENT:SASL_PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT",
          "sasl.enabled.mechanisms",
          "PLAIN",
          "listener.name.client.plain.sasl.jaas.config",
          LOGIN + "user_admin=\"admin-secret\" user_tester=\"tester-secret\";",
          "authorizer.class.name",
          "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
          "super.users",
          "User:ANONYMOUS;User:admin");
  private static final List<AclBinding> DOCUMENTED_ACLS =
      List.of(
          allow(ResourceType.CLUSTER, "kafka-cluster", PatternType.LITERAL, AclOperation.DESCRIBE),
          allowPrefix(ResourceType.TOPIC),
          allowPrefix(ResourceType.GROUP),
          allowPrefix(ResourceType.TRANSACTIONAL_ID));

  @TempDir Path directory;

  @Test
  void needsOnlyTheDocumentedAclsAndNamesWhatIsMissing() throws Exception {
    try (EmbeddedBroker broker = EmbeddedBroker.start(SECURED);
        Admin admin = superUser(broker)) {
      assertRefused(measure(broker, "wrong-secret"), "Authentication failed");
      assertRefused(measure(broker, "tester-secret"), "Authorization failed");

      admin.createAcls(DOCUMENTED_ACLS).all().get();
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> admin.describeAcls(AclBindingFilter.ANY).values().get().size() == 4);
      CommandRun run = measure(broker, "tester-secret");

      assertThat(run.exitCode()).as(run.err()).isZero();
      assertThat(admin.listTopics().names().get()).isEmpty();
      assertThat(admin.listGroups().all().get()).isEmpty();
    }
  }

  private static void assertRefused(CommandRun run, String cause) {
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.err()).contains(cause, "--command-config").doesNotContain("secret", "\tat ");
  }

  private CommandRun measure(EmbeddedBroker broker, String password) throws IOException {
    return stayput(
        "measure",
        "--keys=100",
        "--report=" + directory.resolve("report.html"),
        "--layout=slots",
        "--bootstrap-server=" + broker.bootstrapServers(),
        "--command-config=" + configFile("tester", password));
  }

  private Admin superUser(EmbeddedBroker broker) throws IOException {
    Properties config = Utils.loadProps(configFile("admin", "admin-secret").toString());
    config.put("bootstrap.servers", broker.bootstrapServers());
    return Admin.create(config);
  }

  private Path configFile(String user, String password) throws IOException {
    return Files.write(
        directory.resolve(user + ".properties"),
        List.of(
            "security.protocol=SASL_PLAINTEXT",
            "sasl.mechanism=PLAIN",
            "sasl.jaas.config="
                + LOGIN
                + "username=\""
                + user
                + "\" password=\""
                + password
                + "\";",
            // Left over from an app, and not for measure to use.
            "group.id=shop",
            "transactional.id=shop"));
  }

  private static AclBinding allowPrefix(ResourceType type) {
    return allow(type, "stayput-measure-", PatternType.PREFIXED, AclOperation.ALL);
  }

  private static AclBinding allow(
      ResourceType type, String name, PatternType pattern, AclOperation operation) {
    return new AclBinding(
        new ResourcePattern(type, name, pattern),
        new AccessControlEntry("User:tester", "*", operation, AclPermissionType.ALLOW));
  }
}
