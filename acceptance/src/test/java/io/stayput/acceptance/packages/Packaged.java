package io.stayput.acceptance.packages;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Marks tests of what {@code .ci/packages} has built. */
@Retention(RetentionPolicy.RUNTIME)
@Tag("packages")
@EnabledIfSystemProperty(
    named = "stayput.packages",
    matches = ".+",
    disabledReason = "Run .ci/packages")
@interface Packaged {}
