/* Some systems store an accented letter as the plain one and a combining mark. */
#include <string.h>

#include "index/terms.h"

/* For each mark, pairs of a letter and that letter with the mark, which takes two bytes. */
static const struct {
    unsigned mark;
    const char *pairs;
} ACCENTS[] = {
    {0x300, "AÀEÈIÌOÒUÙaàeèiìoòuùЕЀИЍеѐиѝ"},
    {0x301, "AÁEÉIÍOÓUÚYÝaáeéiíoóuúyýCĆcćLĹlĺNŃnńRŔrŕSŚsśZŹzźΑΆΕΈΗΉΙΊΟΌΥΎΩΏαάεέηήιίοόυύωώ"
            "ГЃКЌгѓкќ"},
    {0x302, "AÂEÊIÎOÔUÛaâeêiîoôuûCĈcĉGĜgĝHĤhĥJĴjĵSŜsŝWŴwŵYŶyŷ"},
    {0x303, "AÃNÑOÕaãnñoõIĨiĩUŨuũ"},
    {0x304, "AĀaāEĒeēIĪiīOŌoōUŪuū"},
    {0x306, "AĂaăEĔeĕGĞgğIĬiĭOŎoŏUŬuŭУЎИЙийуў"},
    {0x307, "CĊcċEĖeėGĠgġIİZŻzż"},
    {0x308, "AÄEËIÏOÖUÜaäeëiïoöuüyÿYŸΙΪΥΫιϊυϋЕЁІЇеёії"},
    {0x30A, "AÅaåUŮuů"},
    {0x30B, "OŐoőUŰuű"},
    {0x30C, "CČcčDĎdďEĚeěLĽlľNŇnňRŘrřSŠsšTŤtťZŽzž"},
    {0x327, "CÇcçGĢgģKĶkķLĻlļNŅnņRŖrŗSŞsşTŢtţ"},
    {0x328, "AĄaąEĘeęIĮiįUŲuų"},
};

static size_t size_of(const void *character) { return *(const uint8_t *)character < 0x80 ? 1 : 2; }

/* The accented form of the character that ends at `end`, and that character's size. */
static const char *accented(const uint8_t *start, const uint8_t *end, unsigned mark, size_t *size)
{
    for (size_t i = 0; i < sizeof ACCENTS / sizeof *ACCENTS; i++) {
        for (const char *at = ACCENTS[i].pairs; ACCENTS[i].mark == mark && *at; at += *size + 2) {
            *size = size_of(at);
            if (*size <= (size_t)(end - start) && !memcmp(end - *size, at, *size))
                return at + *size;
        }
    }
    return NULL;
}

size_t qc_compose(const uint8_t *name, size_t length, uint8_t *composed)
{
    uint8_t *to = composed;
    for (size_t at = 0, size; at < length; at++) {
        /* The marks from U+0300 to U+033F start with this byte. */
        const char *letter =
            name[at] == 0xCC ? accented(name, name + at, 0x300 | (name[at + 1] & 0x3F), &size) : NULL;
        if (letter)
            to = (uint8_t *)memcpy(to - size, letter, 2) + 2, at++;
        else
            *to++ = name[at];
    }
    return (size_t)(to - composed);
}
