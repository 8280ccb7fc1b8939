package io.stayput.acceptance.stopped;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stayput.acceptance.CommandRun;
import io.stayput.app.broker.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker with TLS, SASL and an authorizer, and the ACLs that docs/resize.md lists. */
class SecuredClusterIT {
  private static final String PASSWORD = "not-to-be-printed";
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  @TempDir static Path directory;
  private static EmbeddedBroker broker;
  private static Admin admin;

  @BeforeAll
  static void start() throws Exception {
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=broker",
                "-ext",
                "SAN=ip:127.0.0.1",
                "-storepass",
                PASSWORD,
                "-keystore",
                keyStore())
            .start();
    assertThat(keytool.waitFor()).isZero();
    broker =
        EmbeddedBroker.start(
            Map.of(
                "listener.security.protocol.map",
                    "CLIENT:SASL_SSL,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT",
                "sasl.enabled.mechanisms", "PLAIN",
                "listener.name.client.plain.sasl.jaas.config",
                    LOGIN + "user_admin=\"%1$s\" user_operator=\"%1$s\";".formatted(PASSWORD),
                "ssl.keystore.location", keyStore(),
                "ssl.keystore.password", PASSWORD,
                "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users", "User:ANONYMOUS;User:admin"));
    admin = Admin.create(client("admin", PASSWORD));
  }

  @AfterAll
  static void stop() {
    Utils.closeQuietly(admin, "admin");
    Utils.closeQuietly(broker, "broker");
  }

  @Test
  void eachListedAclIsNeededBeforeAnyChangeAndTheListIsEnough() throws IOException {
    Site site = new Site(admin, client("admin", PASSWORD)).plant("murmur2", 3);
    site.commitWith("", "bystander", site.input);
    site.create(site.control, 1, Map.of("cleanup.policy", "compact"));
    Map<AclBinding, String> needed = documented(site);
    List<Object> before = site.footprint();

    for (AclBinding missing : needed.keySet()) {
      grantOnly(needed.keySet().stream().filter(acl -> !acl.equals(missing)).toList());
      CommandRun run = site.tryResize(5, "--command-config", configFile(PASSWORD));
      Site.fails(run, "docs/resize.md");
      assertThat(run.err())
          .as("%s", missing)
          .contains(needed.get(missing))
          .doesNotContain(PASSWORD);
      assertThat(site.footprint()).as("%s", missing).isEqualTo(before);
    }

    grantOnly(needed.keySet());
    site.resize(5, "--command-config", configFile(PASSWORD));
    // A shrink also locks the app's group.
    site.resize(4, "--command-config", configFile(PASSWORD));
    assertThat(Site.succeeds(site.verify("--command-config", configFile(PASSWORD))).out())
        .contains("partitions=4", "as before the resize");
  }

  @Test
  void aControlTopicThatCannotBeMadeOrReadStopsTheResize() throws IOException {
    Site site = new Site(admin, client("admin", PASSWORD)).plant("murmur2", 3);
    Set<AclBinding> granted = new HashSet<>(documented(site).keySet());
    grantOnly(granted);
    site.assertRefused(
        site.resizeLine(5, "--command-config", configFile(PASSWORD)),
        "Cannot create control topic");

    granted.add(acl(ResourceType.TOPIC, site.control, AclOperation.CREATE));
    granted.remove(acl(ResourceType.TOPIC, site.control, AclOperation.READ));
    grantOnly(granted);
    Site.fails(
        site.tryResize(5, "--command-config", configFile(PASSWORD)),
        "Read and Write on topic " + site.control);
    assertThat(site.partitions(site.changelog)).isEqualTo(3);
  }

  @Test
  void aWrongPasswordIsNamedAndNotPrinted() throws IOException {
    CommandRun run =
        CommandRun.stayput(
            "status",
            "--bootstrap-server",
            broker.bootstrapServers(),
            "--command-config",
            configFile("mistyped-secret"));

    Site.fails(run, "Could not log in", "--command-config");
    assertThat(run.err()).doesNotContain("mistyped-secret");
  }

  /** Each ACL, with the name that its refusal must mention. */
  private static Map<AclBinding, String> documented(Site site) {
    Map<AclBinding, String> acls = new HashMap<>();
    acls.put(acl(ResourceType.CLUSTER, "kafka-cluster", AclOperation.DESCRIBE), "the cluster");
    acls.put(acl(ResourceType.TOPIC, "*", AclOperation.DESCRIBE), "all topics");
    acls.put(acl(ResourceType.GROUP, "*", AclOperation.DESCRIBE), "Describe on group");
    acls.put(acl(ResourceType.GROUP, site.app, AclOperation.READ), "group " + site.app);
    acls.put(
        acl(ResourceType.TRANSACTIONAL_ID, site.control, AclOperation.WRITE), "transactional id");
    for (AclOperation operation : List.of(AclOperation.READ, AclOperation.DESCRIBE_CONFIGS)) {
      acls.put(acl(ResourceType.TOPIC, site.input, operation), site.input);
      acls.put(acl(ResourceType.TOPIC, site.app + "-", operation), site.changelog);
      acls.put(acl(ResourceType.TOPIC, site.control, operation), site.control);
    }
    acls.put(acl(ResourceType.TOPIC, site.input, AclOperation.ALTER), site.input);
    acls.put(acl(ResourceType.TOPIC, site.app + "-", AclOperation.ALTER), site.changelog);
    acls.put(acl(ResourceType.TOPIC, site.app + "-", AclOperation.WRITE), site.changelog);
    acls.put(acl(ResourceType.TOPIC, site.control, AclOperation.WRITE), site.control);
    return acls;
  }

  private static AclBinding acl(ResourceType type, String name, AclOperation operation) {
    return new AclBinding(
        new ResourcePattern(
            type, name, name.endsWith("-") ? PatternType.PREFIXED : PatternType.LITERAL),
        new AccessControlEntry("User:operator", "*", operation, AclPermissionType.ALLOW));
  }

  private static void grantOnly(Collection<AclBinding> acls) {
    Site.join(admin.deleteAcls(List.of(AclBindingFilter.ANY)).all());
    Site.join(admin.createAcls(acls).all());
    await()
        .pollInterval(Duration.ofMillis(10))
        .untilAsserted(
            () ->
                assertThat(Site.join(admin.describeAcls(AclBindingFilter.ANY).values()))
                    .hasSameElementsAs(acls));
  }

  private static String keyStore() {
    return directory.resolve("broker.p12").toString();
  }

  private static Map<String, Object> client(String user, String password) {
    return Map.of(
        "bootstrap.servers",
        broker.bootstrapServers(),
        "security.protocol",
        "SASL_SSL",
        "sasl.mechanism",
        "PLAIN",
        "sasl.jaas.config",
        LOGIN + "username=\"%s\" password=\"%s\";".formatted(user, password),
        "ssl.truststore.location",
        keyStore(),
        "ssl.truststore.password",
        PASSWORD);
  }

  private static String configFile(String password) throws IOException {
    Path file = directory.resolve("client.properties");
    try (var out = Files.newBufferedWriter(file)) {
      Utils.mkObjectProperties(client("operator", password)).store(out, null);
    }
    return file.toString();
  }
}
