package dev.tabletalk.core.profiling;

import static dev.tabletalk.core.profiling.IdentifierNormalizer.buildAlternationRegex;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.SensitiveValueFormat;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.text.EnglishInflector;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/// Resolves the sensitive formats that each column is exempt from: all of them if an admin allowed it or it
/// cannot contain text, and otherwise those that its ordinary values resemble.
final class MaskingExemptionResolver {
    private static final Pattern PRODUCT_CODE = Pattern.compile(
            "(?:^|_)" + buildAlternationRegex("sku barcode gtin ean upc isbn imei iccid mpn serial tracking")
                    + "(?:_?(?:number|num|no|code|id|[0-9]+))?$");
    private static final Pattern BUSINESS_IDENTIFIER = Pattern.compile("(?:^|_)"
            + buildAlternationRegex("""
                    part item product article material model catalog(?:ue)? lot batch order invoice po ticket shipment
                    ledger gl cost_cent(?:er|re) project asset bin
                    """) + "_?" + buildAlternationRegex("number num no code id ref key") + "$");
    private static final Pattern PLACE_OR_TITLE = Pattern.compile("(?:^|_)"
            + buildAlternationRegex("store shop branch office site warehouse venue station product title")
            + "(?:_?(?:name|address))?$");

    private final DatabaseCatalog catalog;
    private final DataLineage lineage;
    private final Map<LineageNode, Set<SensitiveValueFormat>> ownExemptions = new HashMap<>();
    private final Map<LineageNode, Set<SensitiveValueFormat>> resolvedExemptions = new HashMap<>();

    MaskingExemptionResolver(DatabaseCatalog catalog, DataLineage lineage, Set<LineageNode> allowedNodes) {
        this.catalog = catalog;
        this.lineage = lineage;
        for (CatalogRelation relation : catalog.getRelations()) {
            TableEntityKind subject = catalog.getTableSubject(relation.table());
            for (Column column : relation.table().columns()) {
                LineageNode node = LineageNode.ofColumn(relation.getName(), column.name());
                ownExemptions.put(
                        node,
                        allowedNodes.contains(node) || !column.type().family().canContainText()
                                ? EnumSet.allOf(SensitiveValueFormat.class)
                                : findExemptionsByName(relation.table(), subject, column));
            }
        }
    }

    /// Exempts `node` from the payment card format, because sampling found that it holds long numeric IDs,
    /// one in ten of which passes the Luhn check by chance.
    void markNumericIdentifier(LineageNode node) {
        ownExemptions
                .computeIfAbsent(node, _ -> EnumSet.noneOf(SensitiveValueFormat.class))
                .add(SensitiveValueFormat.PAYMENT_CARD);
        resolvedExemptions.clear();
    }

    /// Returns the exemptions of `node` itself, plus those that all of its sources share.
    Set<SensitiveValueFormat> resolveExemptions(LineageNode node) {
        Set<SensitiveValueFormat> cached = resolvedExemptions.get(node);
        if (cached != null) {
            return cached;
        }
        Set<SensitiveValueFormat> exemptions = EnumSet.noneOf(SensitiveValueFormat.class);
        exemptions.addAll(ownExemptions.getOrDefault(node, Set.of()));
        // Stored before the recursion, because foreign keys can form a cycle.
        resolvedExemptions.put(node, exemptions);
        List<LineageNode> sources = lineage.getSources(node);
        // A parent table has rows of its own, so the exemptions of its children do not apply to it.
        if (!sources.isEmpty() && catalog.getTableHierarchy(node.table()).size() == 1) {
            Set<SensitiveValueFormat> sharedExemptions = EnumSet.allOf(SensitiveValueFormat.class);
            sources.forEach(source -> sharedExemptions.retainAll(resolveExemptions(source)));
            exemptions.addAll(sharedExemptions);
        }
        return exemptions;
    }

    /// Returns whether `name` is that of a product code, an order number or a similar identifier.
    static boolean isBusinessIdentifierName(String name) {
        String snakeName = IdentifierNormalizer.toSnakeCase(name);
        return PRODUCT_CODE.matcher(snakeName).find()
                || BUSINESS_IDENTIFIER.matcher(snakeName).find();
    }

    private static Set<SensitiveValueFormat> findExemptionsByName(Table table, TableEntityKind subject, Column column) {
        String name = IdentifierNormalizer.toSnakeCase(column.name());
        String qualifiedName = EnglishInflector.singularizeName(
                        IdentifierNormalizer.toSnakeCase(table.name().name())) + "_" + name;
        Set<SensitiveValueFormat> exemptions = EnumSet.noneOf(SensitiveValueFormat.class);
        boolean isProductCode = PRODUCT_CODE.matcher(name).find();
        if (isProductCode) {
            exemptions.add(SensitiveValueFormat.PAYMENT_CARD);
        }
        if (!subject.isIndividual()
                && (isProductCode || BUSINESS_IDENTIFIER.matcher(qualifiedName).find())) {
            exemptions.addAll(List.of(SensitiveValueFormat.SOCIAL_SECURITY_NUMBER, SensitiveValueFormat.PHONE_NUMBER));
        }
        if (PLACE_OR_TITLE.matcher(qualifiedName).find()) {
            exemptions.add(SensitiveValueFormat.STREET_ADDRESS);
        }
        if (subject.isPublicContactColumn(name)) {
            exemptions.addAll(List.of(SensitiveValueFormat.STREET_ADDRESS, SensitiveValueFormat.PHONE_NUMBER));
        }
        return exemptions;
    }
}
