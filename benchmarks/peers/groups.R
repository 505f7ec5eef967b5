# Shrunken rates for many groups, with lme4. Its model is a normal on the log odds, so it prints no risks.
suppressMessages(library(lme4))

shops <- read.csv("groups.csv")
shops$shop <- factor(seq_len(nrow(shops)))
fit <- glmer(cbind(events, trials - events) ~ 1 + (1 | shop), shops, binomial)
effects <- as.data.frame(ranef(fit, condVar = TRUE))
ends <- plogis(fixef(fit) + effects$condval + outer(effects$condsd, c(0, -1.96, 1.96)))
write.csv(ends, "shrunken.csv")
