package dev.tabletalk.core.retrieval;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/// English word lists for table search: synonyms, and instruction terms that do not refer to schema objects.
final class SynonymDictionary {
    /// Each line is one synonym group, including the abbreviations that schemas use.
    private static final String SYNONYM_GROUPS = """
            customer client buyer shopper cust
            user member account login
            employee staff worker personnel emp
            person people individual
            supplier vendor seller provider
            company organisation organization org business firm employer
            department dept division team
            manager boss supervisor mgr
            teacher instructor professor faculty lecturer
            student pupil learner
            course class subject lesson
            doctor physician clinician
            author writer
            product item goods article sku prod
            order purchase sale
            revenue sale income earnings turnover
            cost expense spend expenditure
            price cost fee charge
            salary wage pay compensation
            invoice bill inv
            payment paid pay transaction txn
            refund return chargeback
            discount coupon promotion promo voucher
            inventory stock
            shipment delivery shipping
            store shop branch outlet
            subscription plan membership
            contract agreement
            lead prospect
            deal opportunity
            ticket issue case complaint
            review rating feedback
            booking reservation appointment
            message email mail msg
            document file doc attachment
            image picture photo img
            film movie
            song track
            car vehicle auto
            game match
            country nation
            city town
            state province
            region territory area
            address addr location
            phone telephone mobile tel
            language lang speak
            category type kind genre
            quantity qty
            amount amt
            description desc
            """;

    /// Terms that describe an operation on the data. They match columns such as `sort_order` or `info` only by
    /// accident.
    private static final Set<String> INSTRUCTION_TERMS = Set.copyOf(SearchTermAnalyzer.extractTerms("""
            list find get return display provide include information detail count number total sum average mean \
            maximum minimum highest lowest largest smallest most least more less fewest top different distinct unique \
            sort ascending descending alphabetical per every both either only not no other corresponding associated \
            between before after over under above below same"""));

    private static final Map<String, Set<String>> SYNONYMS = new HashMap<>();

    static {
        SYNONYM_GROUPS
                .lines()
                .map(SearchTermAnalyzer::extractTerms)
                .forEach(synonymGroup -> synonymGroup.forEach(term ->
                        SYNONYMS.computeIfAbsent(term, _ -> new HashSet<>()).addAll(synonymGroup)));
    }

    private SynonymDictionary() {}

    static Set<String> getSynonyms(String term) {
        return SYNONYMS.getOrDefault(term, Set.of());
    }

    static boolean isInstructionTerm(String term) {
        return INSTRUCTION_TERMS.contains(term);
    }
}
