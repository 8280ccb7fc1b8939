package io.stayput.acceptance.packages;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.stayput.control.Wrapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NativeImageMetadataTest {
  @ParameterizedTest
  @ValueSource(strings = {"partitioner", "streams"})
  void namesWhatKafkaMakesByNameAndWhatIsProxied(String module) throws IOException {
    JavaClasses classes =
        new ClassFileImporter().importPath(Path.of("..", module, "target/classes"));
    List<String> plugins =
        classes.stream()
            .filter(
                type ->
                    type.isAssignableTo(Configurable.class)
                        || type.isAssignableTo(KafkaClientSupplier.class))
            .filter(JavaClass::isTopLevelClass)
            .map(JavaClass::getName)
            .toList();
    List<String> proxied =
        classes.stream()
            .flatMap(type -> type.getMethodCallsFromSelf().stream())
            .filter(
                call ->
                    call.getTargetOwner().isEquivalentTo(Wrapper.class)
                        && call.getName().equals("of"))
            .flatMap(call -> call.getOrigin().getReferencedClassObjects().stream())
            .map(literal -> literal.getValue())
            .filter(JavaClass::isInterface)
            .map(JavaClass::getName)
            .distinct()
            .toList();

    assertThat(metadata(module, "reflect").findValuesAsText("name"))
        .containsAll(Stream.concat(plugins.stream(), proxied.stream()).toList());
    assertThat(
            metadata(module, "proxy")
                .valueStream()
                .map(proxy -> proxy.at("/interfaces/0").asText()))
        .containsExactlyInAnyOrderElementsOf(proxied);
  }

  private static JsonNode metadata(String module, String kind) throws IOException {
    String file =
        "../%1$s/src/main/resources/META-INF/native-image/io.stayput/stayput-%1$s/%2$s-config.json"
            .formatted(module, kind);
    return new ObjectMapper().readTree(Path.of(file).toFile());
  }
}
