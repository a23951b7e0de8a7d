package dev.tabletalk.bot.adapter.teams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tabletalk.bot.adapter.teams.web.TeamsTenantAllowList;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/// Builds the zip file that a Teams admin uploads, which contains the manifest and its two icons.
public final class TeamsAppPackageBuilder {
    private static final Pattern GUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /// The placeholder for the app id in the manifest template. It is a well-formed GUID, so the template is
    /// itself a valid manifest.
    private static final String PLACEHOLDER_APP_ID = "00000000-0000-0000-0000-000000000000";

    /// The placeholder for the website URL in the manifest template.
    public static final URI PLACEHOLDER_WEBSITE = URI.create("https://example.com/");

    private TeamsAppPackageBuilder() {}

    /// Returns the zip file for `appId`. `website` is also used as the privacy notice URL and the terms of use
    /// URL, which Teams requires.
    ///
    /// @throws OperatorConfigurationException if `appId` is not a GUID or `website` is not an HTTPS URL
    public static byte[] buildPackage(String appId, URI website) throws IOException {
        String normalizedAppId = TeamsTenantAllowList.normalizeId(appId);
        if (!GUID.matcher(normalizedAppId).matches()) {
            throw new OperatorConfigurationException("Invalid app id \"" + appId + "\": expected a GUID such as "
                    + PLACEHOLDER_APP_ID + ". Copy the Microsoft App ID from the Azure Bot's Configuration page.");
        }
        if (!"https".equals(website.getScheme()) || website.getHost() == null) {
            throw new OperatorConfigurationException(
                    "Invalid website \"" + website + "\": expected a URL that starts with https://.");
        }
        String manifest = new String(readResource("manifest.json"), UTF_8)
                .replace(PLACEHOLDER_APP_ID, normalizedAppId)
                .replace(PLACEHOLDER_WEBSITE.toString(), website.toASCIIString());
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(new ZipEntry("manifest.json"));
            zip.write(manifest.getBytes(UTF_8));
            for (String icon : List.of("color.png", "outline.png")) {
                zip.putNextEntry(new ZipEntry(icon));
                zip.write(readResource(icon));
            }
        }
        return bytes.toByteArray();
    }

    private static byte[] readResource(String name) throws IOException {
        try (InputStream in =
                requireNonNull(TeamsAppPackageBuilder.class.getResourceAsStream("/manifests/teams/" + name), name)) {
            return in.readAllBytes();
        }
    }
}
