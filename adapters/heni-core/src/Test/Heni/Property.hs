{-# LANGUAGE CPP #-}

-- | QuickCheck properties whose failures can be replayed.
module Test.Heni.Property (PropertyFailure (..), checkProperty) where

import Control.Exception (Exception, SomeException)
import Control.Monad (guard)
import Data.Maybe (fromMaybe)
import Test.Heni.Attempt
import Test.Heni.Evidence
import Test.QuickCheck (Args (..), Result (..), Testable, isSuccess, once, property, quickCheckWithResult)
import Test.QuickCheck.Random (QCGen)
import Text.Read (readMaybe)

-- | A test throws this to its reporter, which alone knows the test's real ID and writes the evidence.
data PropertyFailure
  = -- | QuickCheck's report, the exception that the property threw, and how to replay the failure.
    PropertyFailed String (Maybe SomeException) (Maybe Replay)
  | -- | The property did not run, for this reason.
    ReplayRefused String

instance Show PropertyFailure where
  show (PropertyFailed report _ _) = report
  show (ReplayRefused why) = why

instance Exception PropertyFailure

-- | The test, and the seed and size of its failing input.
type Token = (TestId, QCGen, Int)

-- | Checks the property of the test with this ID; in a replay of that test, on the one input that failed.
checkProperty :: Testable prop => TestId -> Args -> prop -> IO (Maybe PropertyFailure)
checkProperty name args prop = do
  replaying <- maybe False isReplay <$> currentAttempt
  if replaying then replayed else check (replayOf name args) args (property prop)
  where
    replayed = do
      token <- (>>= parseToken) <$> lookupText "HENI_REPLAY_TOKEN"
      generator <- lookupText "HENI_REPLAY_GENERATOR"
      case token of
        Nothing -> refused "HENI_REPLAY_TOKEN is not a token that heniProperty wrote."
        Just (owner, seed, size)
          | owner /= name -> check (const Nothing) args (property prop)
          | generator /= Just (generatorOf args) ->
              refused (concat ["The token is for ", fromMaybe "no generator" generator, ", not ", generatorOf args, "."])
          | otherwise -> check (replayOf name args) args {replay = Just (seed, size)} (once prop)
    refused = pure . Just . ReplayRefused
    check toReplay settings subject = do
      result <- quickCheckWithResult settings {chatty = False} subject
      pure (PropertyFailed (output result) (thrownBy result) (toReplay result) <$ guard (not (isSuccess result)))

thrownBy :: Result -> Maybe SomeException
thrownBy Failure {theException = thrown} = thrown
thrownBy _ = Nothing

-- | A property that gave up, or that was expected to fail, has no failing input.
replayOf :: TestId -> Args -> Result -> Maybe Replay
replayOf name args Failure {usedSeed = seed, usedSize = size, failingTestCase = shown} =
  Just (Replay name (show ((name, seed, size) :: Token)) (generatorOf args) shown)
replayOf _ _ _ = Nothing

parseToken :: String -> Maybe Token
parseToken text = do
  token@(_, _, size) <- readMaybe text
  token <$ guard (size >= 0 && show token == text)

generatorOf :: Args -> String
generatorOf args = unwords (("QuickCheck/" ++ VERSION_QuickCheck) : [key ++ "=" ++ show (get args) | (key, get) <- keys])
  where
    keys = [("maxSuccess", maxSuccess), ("maxDiscardRatio", maxDiscardRatio), ("maxSize", maxSize), ("maxShrinks", maxShrinks)]
