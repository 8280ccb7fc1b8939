package io.stayput.acceptance;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.GeneralCodingRules;
import org.junit.jupiter.api.Test;

/** Holds the rules on what may depend on what. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/shaded/"))
          .importPackages("io.stayput");

  private static final String STREAMS = "io.stayput.streams..";
  private static final String ENGINE = "io.stayput.resize..";
  private static final String APP = "io.stayput.app..";
  private static final String CLI = "io.stayput.app.cli..";
  private static final String[] KAFKA_CLIENTS = {
    "org.apache.kafka.clients..", "org.apache.kafka.common.."
  };

  @Test
  void aModuleDependsOnlyOnThoseBeforeIt() {
    forbid(JavaClass.Predicates.resideOutsideOfPackages(STREAMS, ENGINE, APP), STREAMS);
    forbid(JavaClass.Predicates.resideOutsideOfPackages(ENGINE, APP), ENGINE);
    forbid(JavaClass.Predicates.resideOutsideOfPackage(APP), APP);
  }

  @Test
  void placementIsFreeOfKafkaAndOfThePlugin() {
    forbid(
        JavaClass.Predicates.resideInAPackage("io.stayput.placement.."),
        "org.apache.kafka..",
        "io.stayput");
  }

  @Test
  void thePluginAndTheEngineNeedOnlyKafkasClients() {
    noClasses()
        .that()
        .resideOutsideOfPackages(STREAMS, APP)
        .should()
        .dependOnClassesThat(
            JavaClass.Predicates.resideInAnyPackage("org.apache.kafka..", "kafka..")
                .and(JavaClass.Predicates.resideOutsideOfPackages(KAFKA_CLIENTS)))
        .check(PRODUCT);
  }

  @Test
  void nothingUsesKafkasInternals() {
    forbid(DescribedPredicate.alwaysTrue(), "org.apache.kafka..internals..");
  }

  @Test
  void onlyTheEmbeddedBrokerUsesKafkasServer() {
    forbid(
        JavaClass.Predicates.resideOutsideOfPackage("io.stayput.app.broker.."),
        "kafka..",
        "org.apache.kafka.server..");
  }

  @Test
  void onlyTheCommandLineTalksToTheConsole() {
    forbid(JavaClass.Predicates.resideOutsideOfPackage(CLI), CLI, "picocli..", "me.tongfei..");
    noClasses()
        .that()
        .resideOutsideOfPackage(CLI)
        .should(GeneralCodingRules.ACCESS_STANDARD_STREAMS)
        .check(PRODUCT);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  private static void forbid(DescribedPredicate<? super JavaClass> users, String... packages) {
    noClasses()
        .that(users)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages)
        .check(PRODUCT);
  }
}
